import pLimit from 'p-limit'
import { remember } from '../../../shared/util/collections'
import { indexerAt } from '../../../shared/util/indexer-address'
import { HOUR, SECOND } from '../../../shared/util/units'
import type { Site } from './credentials'
import { type HostPauses, readRetryAfter } from './host-pauses'
import { HostQueue, MAX_WAIT_MS } from './host-queue'
import { readIndexerError } from './not-a-feed'
import type { Answer } from './transport'

/** Over all hosts. */
export const MAX_AT_ONCE = 48
const MAX_TRIES_WHEN_ASKED_TO_WAIT = 4
export const INDEXER_GAP_MS = 2 * SECOND
/** An indexer asks its site before it answers, which can take a minute. */
const INDEXER_PATIENCE_MS = 100 * SECOND
const INDEXER_PAUSE_MS = HOUR
/** Too many requests, as Prowlarr says it, and Newznab's limits on requests and downloads. */
const LIMIT_CODES = ['429', '500', '501']

interface Turn {
  url: URL
  site: Site
  isLocal: boolean
  gapMs?: number
  waitForRoom?(): Promise<void>
}

/** What a request waits behind: its host, or one indexer on it. */
interface Lane {
  /** The queue that it goes through, then any other that a pause holds too. */
  queues: [string, ...string[]]
  isIndexer: boolean
  gapMs: number
}

/** An indexer's downloads have their own queue: they need not wait for a slow search, and have a limit of their own. */
function laneOf(url: URL, site: Site): Lane {
  const asked = indexerAt(url)
  if (asked) return { queues: [asked, `${asked} downloads`], isIndexer: true, gapMs: INDEXER_GAP_MS }
  const home = new URL(site.url)
  const giver = home.host === url.host && indexerAt(home)
  return { queues: [giver ? `${giver} downloads` : url.host], isIndexer: Boolean(giver), gapMs: 0 }
}

/** How long the answer asks Weir to wait. Null if it names no time. */
function waitIn({ status, headers, bytes }: Answer, { isIndexer }: Lane): number | null {
  const error = isIndexer ? readIndexerError(bytes.toString('utf8', 0, 2000)) : null
  // A server that fails may repeat its status as the code.
  const isFault = status >= 500 && !/limit/i.test(error?.description ?? '')
  const isLimit = status === 429 || (LIMIT_CODES.includes(error?.code ?? '') && !isFault)
  const asked = isLimit || status === 503 ? readRetryAfter(headers['retry-after']) : null
  return asked ?? (isLimit && isIndexer ? INDEXER_PAUSE_MS : null)
}

/** Spaces the requests to each host and each indexer, and keeps to the pauses that they ask for. */
export class Pacing {
  readonly #pauses: HostPauses | null
  // Apart, so that a torrent or a notice never waits behind thousands of feeds.
  readonly #refreshes = pLimit(MAX_AT_ONCE)
  readonly #others = pLimit(MAX_AT_ONCE)
  readonly #queues = new Map<string, HostQueue>()

  constructor(pauses: HostPauses | null) {
    this.#pauses = pauses
  }

  /** `ask` is told how long this server may take, if that is longer than usual. */
  async inTurn(
    { url, site, isLocal, gapMs = 0, waitForRoom }: Turn,
    signal: AbortSignal,
    ask: (patienceMs?: number) => Promise<Answer>,
  ): Promise<Answer> {
    const lane = laneOf(url, site)
    const queueOf = (key: string): HostQueue =>
      remember(this.#queues, key, () => {
        const queue = new HostQueue(isLocal, this.#pauses?.until(key))
        if (lane.isIndexer) queue.oneAtATime()
        return queue
      })
    const askAndHeed = async (): Promise<[Answer, number | null]> => {
      const answer = await (waitForRoom ? this.#refreshes : this.#others)(async () => {
        await waitForRoom?.()
        signal.throwIfAborted()
        return ask(lane.isIndexer ? INDEXER_PATIENCE_MS : undefined)
      })
      const wait = waitIn(answer, lane)
      if (wait !== null || answer.status === 429)
        for (const key of lane.queues) queueOf(key).pause(Date.now() + (wait ?? 0))
      return [answer, wait]
    }
    for (let tries = 1; ; tries++) {
      const [answer, wait] = await queueOf(lane.queues[0]).run(askAndHeed, signal, Math.max(gapMs, lane.gapMs))
      if (wait !== null && wait > MAX_WAIT_MS) await this.#pauses?.keep(lane.queues, Date.now() + wait)
      if (wait === null || wait > MAX_WAIT_MS || tries === MAX_TRIES_WHEN_ASKED_TO_WAIT) return answer
    }
  }
}
