import { sep } from 'node:path'
import { EVENT_LABELS, type SentNotice, type TargetDraft, type TargetType } from '../../../shared/model/notice'
import { maskSecrets } from '../../../shared/util/secrets'
import { plural } from '../../../shared/util/units'
import { splitTopic } from './addresses'

/** With every character escaped, or three bytes long, a line still fits the smallest message. */
const MAX_LINE_LENGTH = 900
const MAX_TEXT_LENGTH = 1000
const SUPPRESS_EMBEDS = 4

/** How much of each service's limit a line takes. ntfy counts bytes, and Discord and Telegram characters. */
const LIMITS: Partial<Record<TargetType, { most: number; sizeOf(line: string): number }>> = {
  ntfy: { most: 4000, sizeOf: (line) => Buffer.byteLength(JSON.stringify(line)) },
  discord: { most: 2000, sizeOf: (line) => escapeMarkdown(line).length + 1 },
  telegram: { most: 4096, sizeOf: (line) => line.length + 1 },
}

function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : text
}

/** A stranger's text on one line, without control characters or the keys of any address in it. */
export function plainText(text: string): string {
  return shorten(
    maskSecrets(text).replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, ' '),
    MAX_TEXT_LENGTH,
  )
}

/** Every line starts with a label, so what is markup only at the start of a line needs no escape. */
function escapeMarkdown(text: string): string {
  return text.replace(/[\\*_~`|<]|(?<=\])\(/g, '\\$&')
}

function lineOf({ event, title, detail, libraryPath }: SentNotice): string {
  const more = detail ?? (libraryPath && `in the library as ${plainText(libraryPath.split(sep).slice(-2).join('/'))}`)
  return shorten(`${EVENT_LABELS[event]}: ${title}${more ? ` — ${more}` : ''}`, MAX_LINE_LENGTH)
}

/** How many of the notices, from the first, go into one message. A webhook and a program get one at a time. */
export function batchSize(type: TargetType, notices: SentNotice[]): number {
  const limit = LIMITS[type]
  if (!limit) return 1
  let size = 0
  const over = notices.findIndex((notice) => {
    size += limit.sizeOf(lineOf(notice))
    return size > limit.most
  })
  return over === -1 ? notices.length : Math.max(over, 1)
}

export function takesBatches(type: TargetType): boolean {
  return type in LIMITS
}

export interface Message {
  url: string
  headers: Record<string, string>
  body: object
}

/** The request that tells a batch to a web target. */
export function messageFor({ type, url, token, chatId }: TargetDraft, batch: SentNotice[]): Message {
  const text = batch.map(lineOf).join('\n')
  const headers: Message['headers'] = token ? { authorization: `Bearer ${token}` } : {}
  if (type === 'discord')
    return {
      url,
      headers,
      body: { content: escapeMarkdown(text), allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS },
    }
  if (type === 'telegram') {
    const method = new URL(url)
    method.pathname = `${method.pathname.replace(/\/$/, '')}/bot${token}/sendMessage`
    return {
      url: method.href,
      headers: {},
      body: { chat_id: chatId, text, link_preview_options: { is_disabled: true } },
    }
  }
  if (type === 'ntfy') {
    const { root, topic } = splitTopic(url)
    const isUrgent = batch.some(({ event }) => event === 'needs-you')
    const title = batch.length > 1 ? `Weir: ${plural(batch.length, 'notice')}` : 'Weir'
    return { url: root, headers, body: { topic, title, message: text, priority: isUrgent ? 4 : 3 } }
  }
  return { url, headers, body: { ...batch[0], message: text } }
}
