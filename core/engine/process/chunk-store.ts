import { PieceFiles } from '../piece-files'
import type { Job } from '../protocol'

type Done<Value = void> = (error: Error | null, value?: Value) => void

/** WebTorrent's storage interface over the files that a transfer has claimed. Without a job it stores nothing. */
export class ChunkStore {
  readonly chunkLength: number
  readonly #job: Job | null
  readonly #files: PieceFiles | null
  readonly #writes = new Set<Promise<void>>()
  readonly #onReadError: (error: Error) => void

  constructor(job: Job | null, onReadError: (error: Error) => void) {
    this.chunkLength = job?.pieceLength ?? 1
    this.#job = job
    this.#files = job && new PieceFiles(job)
    this.#onReadError = onReadError
  }

  put(piece: number, data: Uint8Array, done: Done): void {
    if (!this.#files) return void setImmediate(done, new Error('Nothing is stored before the files are approved'))
    const write = this.#files.write(piece, data).then(() => done(null), done)
    this.#writes.add(write)
    void write.finally(() => this.#writes.delete(write))
  }

  get(piece: number, range: { offset?: number; length?: number } | null, done: Done<Uint8Array>): void {
    if (!this.#files || !this.#job) return void setImmediate(done, new Error('Nothing is stored'))
    const start = range?.offset ?? 0
    const pieceSize = Math.min(this.chunkLength, this.#job.length - piece * this.chunkLength)
    if (start + (range?.length ?? 0) > pieceSize)
      return void setImmediate(done, new Error('That is past the piece’s end'))
    this.#files.read(piece, start, range?.length ?? pieceSize - start).then(
      (data) => done(null, data),
      (error) => {
        this.#onReadError(error)
        done(error)
      },
    )
  }

  async idle(): Promise<void> {
    await Promise.all(this.#writes)
  }

  close(done: Done): void {
    void this.idle().then(() => done(null))
  }

  destroy(done: Done): void {
    this.close(done)
  }
}
