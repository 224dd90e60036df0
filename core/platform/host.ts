import type { Message } from './channel'

export interface EngineProcess {
  send(message: Message): void
  onMessage(listener: (message: Message) => void): void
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
