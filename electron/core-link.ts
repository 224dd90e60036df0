import { join } from 'node:path'
import { type UtilityProcess, utilityProcess } from 'electron'
import { Channel } from '../core/platform/channel'
import type { WeirEvent } from '../shared/api/events'
import { WeirError } from '../shared/util/errors'
import type { CoreCalls, CoreEvent, EngineOrder, EngineReport } from './core-process/protocol'
import { bundleDir } from './paths'

/** What a call fails with when core's process dies before answering it. */
export class CoreGone extends WeirError {}

function exitOf(child: UtilityProcess): Promise<void> {
  return new Promise((resolve) => child.once('exit', () => resolve()))
}

/** Electron's own `kill` sends SIGTERM, which core ignores, and misses a process that is still starting. */
function kill(child: UtilityProcess): void {
  if (child.pid === undefined) child.once('spawn', () => kill(child))
  else {
    try {
      process.kill(child.pid, 'SIGKILL')
    } catch {
      // It has died already, and its exit event is on the way.
    }
  }
}

/** One life of core's process, and the engines that run on its behalf. */
export class CoreLink {
  readonly channel: Channel<CoreCalls, CoreEvent, EngineReport>
  /** Resolves when core and its engines have all gone, so that nothing of theirs still writes to a file. */
  readonly ended: Promise<void>
  readonly #process = utilityProcess.fork(join(bundleDir, 'core.js'), [], { serviceName: 'Weir core' })
  readonly #engines = new Map<number, UtilityProcess>()
  #hasExited = false

  constructor(onEvent: (event: WeirEvent) => void) {
    this.channel = new Channel({
      send: (message) => this.#process.postMessage(message),
      onEvent: (event) => (event.type === 'weir' ? onEvent(event.event) : this.#obey(event)),
    })
    this.#process.on('message', (message) => this.channel.receive(message))
    this.ended = exitOf(this.#process).then(async () => {
      this.#hasExited = true
      this.channel.close(new CoreGone('Weir stopped unexpectedly before it could finish'))
      const exits = [...this.#engines.values()].map(exitOf)
      for (const child of this.#engines.values()) kill(child)
      await Promise.all(exits)
    })
  }

  end(): Promise<void> {
    if (!this.#hasExited) for (const child of [this.#process, ...this.#engines.values()]) kill(child)
    return this.ended
  }

  #obey(order: EngineOrder): void {
    if (this.#hasExited) return
    const child = this.#engines.get(order.engine)
    if (order.type === 'startEngine') this.#startEngine(order.engine, order.script)
    else if (order.type === 'toEngine') child?.postMessage(order.message)
    else if (child) kill(child)
  }

  #startEngine(engine: number, script: string): void {
    const child = utilityProcess.fork(script, [], { serviceName: 'Weir torrent engine' })
    this.#engines.set(engine, child)
    child.on('message', (message) => this.channel.emit({ type: 'fromEngine', engine, message }))
    child.once('exit', () => {
      this.#engines.delete(engine)
      this.channel.emit({ type: 'engineExited', engine })
    })
  }
}
