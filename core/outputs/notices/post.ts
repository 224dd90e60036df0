import * as z from 'zod'
import type { SentNotice, TargetDraft } from '../../../shared/model/notice'
import { DAY, SECOND } from '../../../shared/util/units'
import { anonymousSite } from '../../platform/fetch/credentials'
import type { Fetcher } from '../../platform/fetch/fetcher'
import { readRetryAfter } from '../../platform/fetch/host-pauses'
import type { Answer } from '../../platform/fetch/transport'
import { parseJson } from '../../platform/storage/json'
import { withoutSecretsOf } from './addresses'
import { messageFor, plainText } from './messages'
import { SendFailure } from './send-failure'

const TIMEOUT_MS = 10 * SECOND
/** Includes the short waits that a server asks for, which the fetcher sits out. */
const WHOLE_TRY_MS = 25 * SECOND
const MAX_EXPLANATION_LENGTH = 200
/** The webhook is there, and objects to this one notice. */
const REJECTIONS = [400, 413, 422]

const text = z.string().optional().catch(undefined)
const seconds = z.number().min(0).optional().catch(undefined)
/** How Discord, Telegram and ntfy explain a refusal. */
const refusalSchema = z
  .object({
    message: text,
    description: text,
    error: text,
    retry_after: seconds,
    parameters: z.object({ retry_after: seconds }).optional().catch(undefined),
  })
  .catch({})

function nextAfter({ type }: TargetDraft, status: number): SendFailure['next'] {
  if (status === 410 || (type === 'discord' && (status === 401 || status === 404))) return 'stop'
  if (type === 'telegram' && status === 401) return 'stop'
  return type === 'webhook' && REJECTIONS.includes(status) ? 'drop' : 'retry'
}

function failureIn({ status, headers, bytes }: Answer, target: TargetDraft): SendFailure {
  const refusal = refusalSchema.parse(parseJson(bytes.toString('utf8', 0, 2 ** 16)))
  const said =
    status < 400
      ? 'it redirects; use the address that it leads to'
      : (refusal.description ?? refusal.message ?? refusal.error)
  const explanation = said ? `: ${plainText(withoutSecretsOf(target, said)).slice(0, MAX_EXPLANATION_LENGTH)}` : ''
  const inBody = (refusal.retry_after ?? refusal.parameters?.retry_after ?? 0) * SECOND
  const askedMs = Math.max(Math.min(inBody, DAY), readRetryAfter(headers['retry-after']) ?? 0)
  return new SendFailure(`the server answered ${status}${explanation}`, nextAfter(target, status), askedMs)
}

/** Sends one message to a webhook or a chat service. */
export async function post(fetcher: Fetcher, target: TargetDraft, batch: SentNotice[]): Promise<void> {
  const { url, headers, body } = messageFor(target, batch)
  const site = { ...anonymousSite(url), signal: AbortSignal.timeout(WHOLE_TRY_MS) }
  site.access.headers = { ...headers, 'content-type': 'application/json' }
  const answer = await fetcher.post(
    { url, site, accept: '*/*', timeoutMs: TIMEOUT_MS },
    Buffer.from(JSON.stringify(body)),
  )
  if (answer.status >= 300) throw failureIn(answer, target)
}
