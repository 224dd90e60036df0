import { pieceSize } from '../files/layout'
import { type Checkpoint, PieceFiles } from '../files/piece-files'
import type { Job } from '../protocol'

type Done<Value = void> = (error: Error | null, value?: Value) => void

/** WebTorrent's storage interface over a transfer's files. Without a job it stores nothing. */
export class ChunkStore {
  readonly chunkLength: number
  readonly #job: Job | null
  readonly #files: PieceFiles | null
  readonly #onReadError: (error: Error) => void

  constructor(job: Job | null, onReadError: (error: Error) => void) {
    this.chunkLength = job?.layout.pieceLength ?? 1
    this.#job = job
    this.#files = job && new PieceFiles(job.layout, job.bitfield)
    this.#onReadError = onReadError
  }

  put(piece: number, data: Uint8Array, done: Done): void {
    if (!this.#files) return void setImmediate(done, new Error('Nothing is stored before the files are approved'))
    this.#files.write(piece, data).then(() => done(null), done)
  }

  get(piece: number, range: { offset?: number; length?: number } | null, done: Done<Uint8Array>): void {
    if (!this.#files || !this.#job) return void setImmediate(done, new Error('Nothing is stored'))
    const start = range?.offset ?? 0
    const size = pieceSize(this.#job.layout, piece)
    if (start + (range?.length ?? 0) > size) return void setImmediate(done, new Error('That is past the piece’s end'))
    this.#files.read(piece, start, range?.length ?? size - start).then(
      (data) => done(null, data),
      (error) => {
        this.#onReadError(error)
        done(error)
      },
    )
  }

  /** Waits for the writes under way too. */
  async checkpoint(): Promise<Checkpoint | null> {
    return this.#files?.checkpoint() ?? null
  }

  close(done: Done): void {
    setImmediate(done, null)
  }

  destroy(done: Done): void {
    this.close(done)
  }
}
