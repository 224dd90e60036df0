import { EventEmitter } from 'node:events'
import type { EngineProcess, Host } from '../../core/platform/host'
import type { EngineOrder, EngineReport } from './protocol'

/** The engines that the main process runs on core's behalf. */
export class RemoteEngines {
  readonly #order: (order: EngineOrder) => void
  readonly #running = new Map<number, EventEmitter>()
  #count = 0

  constructor(order: (order: EngineOrder) => void) {
    this.#order = order
  }

  start(script: string): EngineProcess {
    const [engine, events] = [this.#count++, new EventEmitter()]
    this.#running.set(engine, events)
    this.#order({ type: 'startEngine', engine, script })
    return {
      send: (message) => this.#order({ type: 'toEngine', engine, message }),
      onMessage: (listener) => events.on('message', listener),
      onExit: (listener) => events.once('exit', listener),
      kill: () => this.#order({ type: 'killEngine', engine }),
    }
  }

  receive(report: EngineReport): void {
    const events = this.#running.get(report.engine)
    if (report.type === 'fromEngine') events?.emit('message', report.message)
    else {
      this.#running.delete(report.engine)
      events?.emit('exit')
    }
  }
}

export function electronHost(folders: Pick<Host, 'bundleDir' | 'downloadsDir'>, engines: RemoteEngines): Host {
  return {
    ...folders,
    startEngine: (script) => engines.start(script),
    async openSettingsStore(cwd) {
      // Outside the main process, electron-store works only when given an absolute `cwd`.
      const { default: Store } = await import('electron-store')
      return new Store({ cwd, name: 'settings', configFileMode: 0o600 })
    },
  }
}
