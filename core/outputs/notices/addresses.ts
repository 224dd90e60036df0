import { isAbsolute } from 'node:path'
import type { TargetDraft } from '../../../shared/model/notice'
import { InputError } from '../../../shared/util/errors'
import { expandHome } from '../../platform/paths'

const TELEGRAM = 'https://api.telegram.org'

/** Removes a parameter from the address, and gives its value. */
function takeParameter(url: URL, name: string): string {
  const value = url.searchParams.get(name)
  if (value !== null) url.searchParams.delete(name)
  return value ?? ''
}

function readAddress(typed: string): URL {
  const url = URL.parse(typed)
  if (!url || !/^https?:$/.test(url.protocol)) throw new InputError('The address must start with http:// or https://')
  url.hash = ''
  return url
}

/** The topic is the last part of the path, and notices are posted to what comes before it. */
export function splitTopic(address: string): { root: string; topic: string } {
  const url = new URL(address)
  const parts = url.pathname.split('/').filter(Boolean)
  const topic = parts.pop() ?? ''
  url.pathname = `/${parts.map((part) => `${part}/`).join('')}`
  return { root: url.href, topic }
}

function tidyNtfy(draft: TargetDraft): TargetDraft {
  const url = readAddress(draft.url)
  const token = takeParameter(url, 'token')
  if (!/^[\w-]{1,64}$/.test(splitTopic(url.href).topic))
    throw new InputError('An ntfy address ends with its topic: up to 64 letters, digits, - and _')
  return { ...draft, url: url.href, token: token || draft.token, chatId: '' }
}

/** The bot's token and the chat are kept apart from the server's address, so that each can be changed alone. */
function tidyTelegram(draft: TargetDraft): TargetDraft {
  const url = readAddress(draft.url || TELEGRAM)
  const inAddress = takeParameter(url, 'chat_id')
  const parts = url.pathname.split('/').filter(Boolean)
  if (parts.at(-1)?.toLowerCase() === 'sendmessage') parts.pop()
  const written = parts.at(-1)?.startsWith('bot') ? parts.pop()?.slice('bot'.length) : ''
  const [token, chatId] = [written || draft.token, inAddress || draft.chatId]
  if (!token) throw new InputError('Telegram needs the bot’s token, by itself or in the address as /botTOKEN')
  if (/[/?#\\]/.test(token)) throw new InputError('That is not a bot’s token, which looks like 123456:ABC-DEF')
  if (!chatId) throw new InputError('Telegram needs a chat id, by itself or in the address as ?chat_id=ID')
  url.pathname = `/${parts.join('/')}`
  return { ...draft, url: url.href, token, chatId }
}

function tidyProgram(draft: TargetDraft): TargetDraft {
  const program = expandHome(draft.program)
  if (!program) throw new InputError('Name the program to run')
  if (!isAbsolute(program) && /[\s/\\]/.test(program))
    throw new InputError('The program must be a full path or a command’s name, with its arguments given apart')
  if ([program, ...draft.args].some((text) => text.includes('\0')))
    throw new InputError('A program and its arguments cannot hold a null character')
  return { ...draft, program, url: '', token: '', chatId: '' }
}

/** Refuses a target that cannot work, and drops the fields that its type has no use for. */
export function tidyTarget(draft: TargetDraft): TargetDraft {
  if (draft.type === 'program') return tidyProgram(draft)
  const web = { ...draft, program: '', args: [] }
  if (draft.type === 'ntfy') return tidyNtfy(web)
  if (draft.type === 'telegram') return tidyTelegram(web)
  return { ...web, url: readAddress(draft.url).href, chatId: '', token: draft.type === 'webhook' ? draft.token : '' }
}

/** All but the host is hidden: a topic or a hook's path is a secret however plain it looks. */
export function maskAddress(url: string): string {
  return url && `${new URL(url).origin}/***`
}

/** Hides the target's secrets in what its server said, which may repeat the request. */
export function withoutSecretsOf({ url, token }: TargetDraft, text: string): string {
  const { pathname, searchParams, password } = new URL(url)
  const secrets = [token, password, ...pathname.split('/'), ...searchParams.values()].filter(({ length }) => length > 3)
  return secrets.sort((a, b) => b.length - a.length).reduce((rest, secret) => rest.replaceAll(secret, '***'), text)
}
