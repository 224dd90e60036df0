import type { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import type { WeirEvent } from '../../../shared/api/api'
import type { Reply } from '../../../shared/api/reply'
import { parseJson } from '../../platform/storage/json'

/** `command` is a one-off, which others wait for. The rest take calls. */
export type OwnerKind = 'app' | 'serve' | 'command'
export interface Owner {
  kind: OwnerKind
  pid: number
}

export type Request = { id: number; name: string; input: unknown }
export type Answer = { owner: Owner } | { event: WeirEvent } | { id: number; reply: Reply }

export function send(socket: Socket, message: Request | Answer): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`)
}

export function receive<Message>(socket: Socket, listener: (message: Message) => void): void {
  // A broken connection shows as its close event.
  const ignore = (): void => {}
  socket.on('error', ignore)
  createInterface({ input: socket })
    .on('error', ignore)
    .on('line', (line) => {
      const message = parseJson(line)
      if (message) listener(message as Message)
    })
}
