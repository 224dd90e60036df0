import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { fromReply, type Reply } from '../../../shared/api/reply'
import { messageOf } from '../../../shared/util/errors'
import { SECOND } from '../../../shared/util/units'
import type { Tasks } from '../../app/worker-tasks'

const DEADLINE_MS = 60 * SECOND
const MEMORY_LIMIT_MB = 1024
/** Long enough to span the pauses of someone typing a rule. */
const IDLE_MS = 4 * SECOND

interface Job {
  name: keyof Tasks
  input: unknown
  settle(reply: Reply): void
}

function failure(error: string): Reply {
  return { error, badInput: false }
}

/** Runs tasks on threads that start when needed and end when idle, so a resting Weir pays nothing for them. */
export class WorkerPool {
  readonly #script: string
  readonly #size = Math.min(Math.max(availableParallelism(), 2), 4)
  readonly #queue: Job[] = []
  readonly #idle = new Map<Worker, NodeJS.Timeout>()
  readonly #busy = new Map<Worker, (reply: Reply) => void>()

  constructor(bundleDir: string) {
    this.#script = join(bundleDir, 'worker.js')
  }

  async run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const reply = await new Promise<Reply>((settle) => {
      // Someone may be watching a preview while hundreds of feeds wait to be parsed.
      if (name !== 'parseFeed') this.#queue.unshift({ name, input, settle })
      else this.#queue.push({ name, input, settle })
      this.#startNext()
    })
    return fromReply<never>(reply)
  }

  close(): void {
    for (const job of this.#queue.splice(0)) job.settle(failure('Weir is closing'))
    for (const worker of [...this.#idle.keys(), ...this.#busy.keys()]) this.#end(worker, 'Weir is closing')
  }

  #startNext(): void {
    const job = this.#busy.size < this.#size ? this.#queue.shift() : undefined
    if (!job) return
    const [worker = this.#spawn()] = this.#idle.keys()
    clearTimeout(this.#idle.get(worker))
    this.#idle.delete(worker)
    const deadline = setTimeout(() => this.#end(worker, 'reading it took too long'), DEADLINE_MS)
    this.#busy.set(worker, (reply) => {
      clearTimeout(deadline)
      this.#busy.delete(worker)
      job.settle(reply)
    })
    worker.postMessage({ name: job.name, input: job.input })
  }

  #spawn(): Worker {
    const worker = new Worker(this.#script, { resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB } })
    worker.on('error', (error) => this.#end(worker, `reading it failed: ${messageOf(error)}`))
    worker.on('message', (reply: Reply) => {
      const settle = this.#busy.get(worker)
      if (!settle) return
      settle(reply)
      this.#idle.set(worker, setTimeout(() => this.#end(worker, ''), IDLE_MS).unref())
      this.#startNext()
    })
    worker.unref()
    return worker
  }

  #end(worker: Worker, reason: string): void {
    clearTimeout(this.#idle.get(worker))
    this.#idle.delete(worker)
    this.#busy.get(worker)?.(failure(reason))
    void worker.terminate()
    this.#startNext()
  }
}
