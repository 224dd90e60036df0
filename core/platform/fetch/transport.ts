import { pipeline, type Readable, type Transform } from 'node:stream'
import { createBrotliDecompress, createUnzip } from 'node:zlib'
import { Agent, type Dispatcher, ProxyAgent } from 'undici'
import { remember } from '../../../shared/util/collections'
import { SECOND } from '../../../shared/util/units'
import { readLimited } from '../storage/read-input'
import { publicAgent } from './public-agent'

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
  readonly #dispatchers = new Map<string, Dispatcher>()

  async exchange({ url, headers, body, proxy, publicOnly, timeoutMs, signal }: Exchange): Promise<Answer> {
    const deadline = new AbortController()
    const abort = (): void => deadline.abort(signal.aborted ? signal.reason : new DOMException('', 'TimeoutError'))
    const timer = setTimeout(abort, timeoutMs ?? WHOLE_ANSWER_MS)
    signal.addEventListener('abort', abort)
    try {
      const response = await this.#dispatcher(proxy, publicOnly).request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: body ? 'POST' : 'GET',
        body,
        headers: { ...headers, 'accept-encoding': 'gzip, deflate, br' },
        headersTimeout: timeoutMs ?? SILENCE_MS,
        bodyTimeout: timeoutMs ?? SILENCE_MS,
        signal: deadline.signal,
      })
      const status = response.statusCode
      const answered = Object.entries(response.headers).map(([name, value]) => [
        name,
        name === 'set-cookie' ? [value].flat().join('\n') : [value].flat()[0],
      ])
      const answer: Answer = { status, headers: Object.fromEntries(answered), bytes: Buffer.alloc(0) }
      if (status >= 300 && status < 400) await response.body.dump()
      else
        answer.bytes = await readLimited(decompressed(response.body, answer.headers['content-encoding']), 'the answer')
      return answer
    } finally {
      clearTimeout(timer)
      signal.removeEventListener('abort', abort)
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#dispatchers.values()].map((dispatcher) => dispatcher.destroy()))
  }

  #dispatcher(proxy: string, publicOnly: boolean): Dispatcher {
    return remember(this.#dispatchers, proxy || String(publicOnly), (): Dispatcher => {
      if (proxy) return new ProxyAgent({ uri: proxy.replace(/^socks5h/i, 'socks5'), proxyTunnel: false })
      return publicOnly ? publicAgent() : new Agent()
    })
  }
}
