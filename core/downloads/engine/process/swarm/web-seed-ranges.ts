import { SECOND } from '../../../../../shared/util/units'
import type { MetaFile } from '../../../transfers/metainfo'
import type { HttpAnswer } from '../network/network'

/** A server that ignores ranges sends a file from its start. At most this much is discarded to reach the range. */
const MOST_SKIPPED_BYTES = 16 * 2 ** 20

export class WebSeedError extends Error {
  /** The server does not have this file, or not in a form that can be used. */
  readonly isLasting: boolean
  readonly retryAfterMs: number

  constructor(message: string, isLasting: boolean, retryAfterMs = 0) {
    super(message)
    this.isLasting = isLasting
    this.retryAfterMs = retryAfterMs
  }
}

/** BEP 19: a single file's address is used as it is, unless it ends in a slash. A folder's gets the file's path added. */
export function fileUrl(seed: string, { parts }: Pick<MetaFile, 'parts'>): string {
  const url = new URL(seed)
  if (parts.length === 1 && !url.pathname.endsWith('/')) return url.href
  // A part made of dots would climb out of the seed's folder.
  const path = parts.map((part) => (/^\.\.?$/.test(part) ? '_' : encodeURIComponent(part))).join('/')
  url.pathname = `${url.pathname.replace(/\/$/, '')}/${path}`
  return url.href
}

/** Gives exactly the `length` bytes from `start` of the answer to a request for that range. */
export async function* readRange(
  { status, headers, body }: HttpAnswer,
  start: number,
  length: number,
): AsyncGenerator<Uint8Array> {
  if (status !== 200 && status !== 206) {
    const retryAfterMs = (Number(headers['retry-after']) || 0) * SECOND
    throw new WebSeedError(`The server answered ${status}`, [401, 403, 404, 410, 416].includes(status), retryAfterMs)
  }
  const sentFrom = status === 200 ? 0 : Number(/^bytes (\d+)/i.exec(String(headers['content-range']))?.[1] ?? start)
  let [toSkip, left] = [start - sentFrom, length]
  if (toSkip < 0 || toSkip > MOST_SKIPPED_BYTES) throw new WebSeedError('The server cannot send part of a file', true)
  for await (const chunk of body) {
    const wanted = chunk.subarray(toSkip, toSkip + left)
    toSkip = Math.max(toSkip - chunk.length, 0)
    left -= wanted.length
    yield wanted
    if (left === 0) return
  }
  throw new WebSeedError('The answer was cut short', false)
}
