import { pipeline, type Readable, type Transform } from 'node:stream'
import { createBrotliDecompress, createUnzip } from 'node:zlib'
import type { Dispatcher } from 'undici'
import { remember } from '../../../shared/util/collections'
import { SECOND } from '../../../shared/util/units'
import { withDeadline } from '../abortable'
import { newClosing } from '../closing'
import { readLimited } from '../storage/read-input'
import type { Certificates } from './certificates'
import { makeDispatcher } from './dispatchers'

/** The longest wait for a first byte, and between bytes. */
const SILENCE_MS = 20 * SECOND
const WHOLE_ANSWER_MS = 60 * SECOND

export interface Exchange {
  url: URL
  headers: Record<string, string>
  /** A request with a body is a POST. */
  body?: Buffer
  proxy: string
  publicOnly: boolean
  timeoutMs?: number
  signal: AbortSignal
}

export interface Answer {
  status: number
  headers: Record<string, string | undefined>
  bytes: Buffer
}

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
])

function decompressed(body: Readable, encoding = ''): Readable {
  const decompressor = DECOMPRESSORS.get(encoding.toLowerCase())
  // Whoever reads the result gets the pipeline's error.
  return decompressor ? pipeline(body, decompressor(), () => {}) : body
}

/** One request and its answer: no redirects, no queue. */
export class Transport {
  readonly #certificates: Certificates | null
  readonly #dispatchers = new Map<string, Dispatcher>()
  readonly #closing = newClosing()

  constructor(certificates: Certificates | null) {
    this.#certificates = certificates
  }

  exchange(exchange: Exchange): Promise<Answer> {
    const { timeoutMs = WHOLE_ANSWER_MS, signal } = exchange
    return withDeadline(timeoutMs, signal, (deadline) => this.#exchange({ ...exchange, signal: deadline }))
  }

  async close(): Promise<void> {
    this.#closing.close()
    await Promise.all([...this.#dispatchers.values()].map((dispatcher) => dispatcher.destroy()))
  }

  async #exchange({ url, headers, body, proxy, publicOnly, timeoutMs, signal }: Exchange): Promise<Answer> {
    const route = { isSecure: url.protocol === 'https:', proxy, publicOnly }
    const dispatcher = remember(this.#dispatchers, JSON.stringify(route), () =>
      makeDispatcher(route, this.#certificates, this.#closing.signal),
    )
    const response = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: body ? 'POST' : 'GET',
      body,
      // Deflate is not offered, because servers disagree on whether it has a header.
      headers: { ...headers, 'accept-encoding': 'gzip, br' },
      headersTimeout: timeoutMs ?? SILENCE_MS,
      bodyTimeout: timeoutMs ?? SILENCE_MS,
      signal,
    })
    const status = response.statusCode
    const answered = Object.entries(response.headers).map(([name, value]) => [
      name,
      name === 'set-cookie' ? [value].flat().join('\n') : [value].flat()[0],
    ])
    const answer: Answer = { status, headers: Object.fromEntries(answered), bytes: Buffer.alloc(0) }
    if (status >= 300 && status < 400) await response.body.dump()
    else answer.bytes = await readLimited(decompressed(response.body, answer.headers['content-encoding']), 'the answer')
    return answer
  }
}
