import type { EngineEvent, EngineRequest } from '../downloads/engine/protocol'

export interface EngineProcess {
  send(request: EngineRequest): void
  onEvent(listener: (event: EngineEvent) => void): void
  onExit(listener: () => void): void
  kill(): void
}

/** What differs between running inside Electron and under Node. */
export interface Host {
  /** The folder that holds worker.js and engine.js. */
  bundleDir: string
  downloadsDir: string
  startEngine(script: string): EngineProcess
  /** The store behind settings.json. */
  openSettingsStore(configDir: string): Promise<{ store: Record<string, unknown> }>
}
