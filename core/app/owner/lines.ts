import type { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import manifest from '../../../package.json' with { type: 'json' }
import type { Message } from '../../platform/channel'
import { parseJson } from '../../platform/storage/json'

export const VERSION = manifest.version

/** `command` is a one-off, which others wait for. The rest take calls. */
export type OwnerKind = 'app' | 'serve' | 'command'
export interface Owner {
  kind: OwnerKind
  /** The process to signal to stop it: for the app, the main process and not core. */
  pid: number
}

/** The owner's first line says who it is. Weir 0.1 gave no version. */
type Line = { owner: Owner; version?: string } | Message

export function send(socket: Socket, message: Line): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`)
}

export function receive(socket: Socket, listener: (message: Line) => void): void {
  // A broken connection shows as its close event.
  const ignore = (): void => {}
  socket.on('error', ignore)
  createInterface({ input: socket })
    .on('error', ignore)
    .on('line', (line) => {
      const message = parseJson(line)
      if (message && typeof message === 'object') listener(message as Line)
    })
}
