import type { Message } from '../../core/platform/channel'
import type { WeirEvent } from '../../shared/api/events'
import { messageOf } from '../../shared/util/errors'

/** What core needs to know and only the main process can find out. */
export interface Setup {
  configDir: string
  bundleDir: string
  downloadsDir: string
  /** The main process, which is the one to signal to quit the app. */
  appPid: number
}

/** What core's process can be asked. */
export interface CoreCalls {
  open(setup: Setup): void
  /** A call of the contract in `shared/api`. */
  call(request: { name: string; input: unknown }): unknown
  close(nothing: null): void
}

/** A utility process cannot start another, so the main process runs each engine for core, which numbers them. */
export type EngineOrder =
  | { type: 'startEngine'; engine: number; script: string }
  | { type: 'toEngine'; engine: number; message: Message }
  | { type: 'killEngine'; engine: number }

export type EngineReport =
  { type: 'fromEngine'; engine: number; message: Message } | { type: 'engineExited'; engine: number }

export type CoreEvent = EngineOrder | { type: 'weir'; event: WeirEvent }

/** The alert for when either side has given up on opening the config folder again. */
export function describeStop(error: unknown): string {
  return `Your feeds and transfers have stopped until you quit Weir and open it again: ${messageOf(error)}`
}
