import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { SECOND } from '../../../shared/util/units'
import { Channel, type InputOf, type OutputOf } from '../channel'
import type { locatePattern, testPatterns } from './patterns'

const DEADLINE_MS = 60 * SECOND
const MEMORY_LIMIT_MB = 1024
/** Long enough to span the pauses of someone typing a rule. */
const IDLE_MS = 4 * SECOND
const CLOSING = 'Weir is closing'

/** What a worker can be asked. Each layer above adds its own tasks to this interface, beside their code. */
export interface WorkerTasks {
  testPatterns: typeof testPatterns
  locatePattern: typeof locatePattern
}

interface Thread {
  worker: Worker
  /** What goes with the next message. */
  moving: ArrayBuffer[]
  channel: Channel<WorkerTasks>
}

interface Job {
  name: keyof WorkerTasks
  input: unknown
  giving?: Uint8Array
  resolve(output: unknown): void
  reject(error: unknown): void
}

/** Runs tasks on threads that start when needed and end when idle, so a resting Weir pays nothing for them. */
export class WorkerPool {
  readonly #script: string
  readonly #size = Math.min(Math.max(availableParallelism(), 2), 4)
  readonly #queue: Job[] = []
  readonly #idle = new Map<Thread, NodeJS.Timeout>()
  readonly #busy = new Set<Thread>()

  constructor(bundleDir: string) {
    this.#script = join(bundleDir, 'worker.js')
  }

  /** `giving` are bytes in the input that the caller has done with. They are moved to the thread, not copied. */
  run<Name extends keyof WorkerTasks>(
    name: Name,
    input: InputOf<WorkerTasks[Name]>,
    giving?: Uint8Array,
  ): Promise<OutputOf<WorkerTasks[Name]>> {
    return new Promise((resolve, reject) => {
      const job: Job = { name, input, giving, resolve, reject }
      // Someone may be watching a preview while hundreds of feeds wait to be parsed.
      if (name !== 'parseFeed') this.#queue.unshift(job)
      else this.#queue.push(job)
      this.#startNext()
    })
  }

  close(): void {
    for (const job of this.#queue.splice(0)) job.reject(new WeirError(CLOSING))
    for (const thread of [...this.#idle.keys(), ...this.#busy]) this.#end(thread, CLOSING)
  }

  #startNext(): void {
    const job = this.#busy.size < this.#size ? this.#queue.shift() : undefined
    if (!job) return
    const [thread = this.#spawn()] = this.#idle.keys()
    clearTimeout(this.#idle.get(thread))
    this.#idle.delete(thread)
    this.#busy.add(thread)
    const deadline = setTimeout(() => this.#end(thread, 'reading it took too long'), DEADLINE_MS)
    // A short buffer is a part of a pool that others share.
    thread.moving =
      job.giving && job.giving.length === job.giving.buffer.byteLength ? [job.giving.buffer as ArrayBuffer] : []
    thread.channel
      .call(job.name, job.input as never)
      .finally(() => {
        clearTimeout(deadline)
        if (this.#busy.delete(thread)) this.#idle.set(thread, setTimeout(() => this.#end(thread, ''), IDLE_MS).unref())
        this.#startNext()
      })
      .then(job.resolve, job.reject)
  }

  #spawn(): Thread {
    const worker = new Worker(this.#script, { resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB } })
    const thread: Thread = {
      worker,
      moving: [],
      channel: new Channel({ send: (message) => worker.postMessage(message, thread.moving.splice(0)) }),
    }
    worker.on('error', (error) => this.#end(thread, `reading it failed: ${messageOf(error)}`))
    worker.on('message', (message) => thread.channel.receive(message))
    worker.unref()
    return thread
  }

  #end(thread: Thread, reason: string): void {
    clearTimeout(this.#idle.get(thread))
    this.#idle.delete(thread)
    this.#busy.delete(thread)
    thread.channel.close(new WeirError(reason))
    void thread.worker.terminate()
  }
}
