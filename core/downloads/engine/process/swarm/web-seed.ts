import pLimit from 'p-limit'
import { messageOf } from '../../../../../shared/util/errors'
import { maskSecrets, maskUrl } from '../../../../../shared/util/secrets'
import { MIB, MINUTE, SECOND } from '../../../../../shared/util/units'
import type { MetaFile } from '../../../transfers/metainfo'
import { type Layout, segmenter } from '../../files/layout'
import { piecesOf } from '../../pieces'
import type { Network } from '../network/network'
import type { Downloader } from './downloader'
import { BLOCK_BYTES, type Block, type Source } from './source'
import { SpeedMeter } from './speed-meter'
import { fileUrl, readRange, WebSeedError } from './web-seed-ranges'

const RANGES_AT_ONCE = 4
const LARGEST_RANGE = 4 * MIB
const SILENT_MS = 30 * SECOND
const LONGEST_PAUSE_MS = 10 * MINUTE
const FIRST_LOOK_AGAIN_MS = 5 * SECOND

interface Asked extends Block {
  /** Null once the request has been answered or cancelled. */
  done: ((data: Uint8Array | null) => void) | null
}

export interface WebSeedOptions {
  files: MetaFile[]
  layout: Layout
  network: Network
  publicOnly: boolean
  downloader: Downloader
  onBan(seed: WebSeed): void
}

/** A web server as a source of blocks (BEP 19). Neighbouring blocks are fetched as one range, and padding is never asked for. */
export class WebSeed implements Source {
  readonly fewestRequests = MIB / BLOCK_BYTES
  readonly mostRequests = (RANGES_AT_ONCE * LARGEST_RANGE) / BLOCK_BYTES
  readonly url: string
  readonly meter = new SpeedMeter(2 * SECOND)
  status = 'Not needed yet'
  readonly #options: WebSeedOptions
  readonly #segmentsOf: ReturnType<typeof segmenter>
  readonly #ranges = pLimit(RANGES_AT_ONCE)
  readonly #fetches = new Set<AbortController>()
  readonly #pending = new Map<number, Asked>()
  #unsent: Asked[] = []
  #failures = 0
  #pausedUntil = 0
  #looksAgain = 0
  #lookAgain: NodeJS.Timeout | undefined

  constructor(url: string, options: WebSeedOptions) {
    this.url = url
    this.#options = options
    this.#segmentsOf = segmenter(options.layout)
    options.downloader.addSource(this, 'all')
  }

  get name(): string {
    return `the web seed ${maskUrl(this.url)}`
  }

  get isReady(): boolean {
    return performance.now() >= this.#pausedUntil
  }

  request(block: Block, done: (data: Uint8Array | null) => void): void {
    const asked = { ...block, done }
    this.#pending.set(this.#positionOf(block), asked)
    if (this.#unsent.push(asked) === 1) queueMicrotask(() => this.#send())
  }

  cancel(block: Block): void {
    const asked = this.#pending.get(this.#positionOf(block))
    if (asked) this.#answer(asked, null)
  }

  setInterested(): void {}

  ban(): void {
    this.stop()
    this.status = 'Banned: it sent damaged data'
    this.#options.onBan(this)
  }

  stop(): void {
    this.#pausedUntil = Number.POSITIVE_INFINITY
    clearTimeout(this.#lookAgain)
    for (const fetch of this.#fetches) fetch.abort()
  }

  #positionOf({ piece, offset }: Block): number {
    return piece * this.#options.layout.pieceLength + offset
  }

  #answer(asked: Asked, data: Uint8Array | null): void {
    const { done } = asked
    if (!done) return
    asked.done = null
    this.#pending.delete(this.#positionOf(asked))
    done(data)
  }

  #send(): void {
    const runs: Asked[][] = []
    for (const asked of this.#unsent.splice(0).sort((a, b) => this.#positionOf(a) - this.#positionOf(b))) {
      const [run, last] = [runs.at(-1), runs.at(-1)?.at(-1)]
      const follows = last && this.#positionOf(last) + last.length === this.#positionOf(asked)
      if (run && follows && run.length * BLOCK_BYTES < LARGEST_RANGE) run.push(asked)
      else runs.push([asked])
    }
    for (const run of runs) void this.#ranges(() => this.#fetch(run))
  }

  async #fetch(run: Asked[]): Promise<void> {
    const first = run[0] as Asked
    const data = Buffer.alloc(run.reduce((sum, { length }) => sum + length, 0))
    let [answered, answeredBytes] = [0, 0]
    const answerUpTo = (end: number): void => {
      for (let asked = run[answered]; asked && answeredBytes + asked.length <= end; asked = run[++answered]) {
        this.#answer(asked, data.subarray(answeredBytes, answeredBytes + asked.length))
        answeredBytes += asked.length
      }
    }
    let isWhole = true
    for (const { index, bytes } of this.#segmentsOf(first.piece, first.offset, data)) {
      const file = this.#options.files[index] as MetaFile
      const at = bytes.byteOffset - data.byteOffset
      const start = this.#positionOf(first) + at - file.offset
      isWhole &&= this.isReady && run.some(({ done }) => done)
      isWhole &&= await this.#fetchRange(file, start, bytes, (count) => answerUpTo(at + count))
    }
    if (isWhole) answerUpTo(data.length)
    for (const asked of run) this.#answer(asked, null)
  }

  /** False if it failed. */
  async #fetchRange(
    file: MetaFile,
    start: number,
    into: Uint8Array,
    onProgress: (count: number) => void,
  ): Promise<boolean> {
    const { network, publicOnly } = this.#options
    const fetch = new AbortController()
    const silence = setTimeout(() => fetch.abort(new Error('The server stopped answering')), SILENT_MS)
    this.#fetches.add(fetch)
    let count = 0
    try {
      const headers = { range: `bytes=${start}-${start + into.length - 1}`, 'accept-encoding': 'identity' }
      const answer = await network.get(fileUrl(this.url, file), headers, { publicOnly, signal: fetch.signal })
      for await (const chunk of readRange(answer, start, into.length)) {
        silence.refresh()
        into.set(chunk, count)
        count += chunk.length
        this.meter.add(chunk.length)
        onProgress(count)
      }
      this.#failures = 0
      if (this.isReady) this.status = 'Working'
      return true
    } catch (error) {
      fetch.abort()
      this.#onFailure(file, error)
      return false
    } finally {
      clearTimeout(silence)
      this.#fetches.delete(fetch)
    }
  }

  #onFailure(file: MetaFile, error: unknown): void {
    if (!this.isReady) return
    this.status = maskSecrets(messageOf(error))
    const { isLasting = false, retryAfterMs = 0 } = error instanceof WebSeedError ? error : {}
    // If the server lacks one file, it is still asked for the others.
    if (isLasting && this.#options.files.length > 1) this.#doWithout(file)
    else
      this.#pausedUntil =
        performance.now() + Math.min(Math.max(SECOND * 2 ** this.#failures++, retryAfterMs), LONGEST_PAUSE_MS)
  }

  /** Stops asking for a file that the server lacks. It may yet be uploaded, so it is retried, less and less often. */
  #doWithout(file: MetaFile): void {
    const { downloader, layout } = this.#options
    for (const piece of piecesOf(file, layout.pieceLength)) downloader.setHas(this, piece, false)
    this.#lookAgain ??= setTimeout(
      () => {
        this.#lookAgain = undefined
        downloader.addSource(this, 'all')
      },
      Math.min(FIRST_LOOK_AGAIN_MS * 2 ** this.#looksAgain++, LONGEST_PAUSE_MS),
    )
  }
}
