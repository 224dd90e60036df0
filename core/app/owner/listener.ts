import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { Api } from '../../../shared/api/api'
import type { WeirEvent } from '../../../shared/api/events'
import { Channel } from '../../platform/channel'
import { newId } from '../../platform/ids'
import { type Owner, receive, send, VERSION } from './lines'

const MAX_SOCKET_PATH_BYTES = 100

export interface Listener {
  address: string
  /** Calls that came earlier are answered now. */
  serve(api: Api): void
  close(): void
}

/** Somewhere that only this user can open. */
function chooseAddress(runDir: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\weir-${newId(16)}`
  const address = join(runDir, `${newId()}.sock`)
  if (Buffer.byteLength(address) <= MAX_SOCKET_PATH_BYTES) return address
  return join(mkdtempSync(join(tmpdir(), 'weir-')), 'weir.sock')
}

export async function listen(runDir: string, owner: Owner): Promise<Listener> {
  const address = chooseAddress(runDir)
  const callers = new Map<Socket, Channel<unknown, never, WeirEvent>>()
  let serve: (api: Api) => void = () => {}
  const ready = new Promise<Api>((resolve) => {
    serve = resolve
  })
  void ready.then((api) =>
    api.subscribe((event) => {
      for (const channel of callers.values()) channel.emit(event)
    }),
  )

  const server = createServer((socket) => {
    const channel = new Channel<unknown, never, WeirEvent>({
      send: (message) => send(socket, message),
      answer: async (name, input) => (await ready).call(name as never, input as never),
    })
    callers.set(socket, channel)
    socket.once('close', () => callers.delete(socket))
    receive(socket, (message) => 'owner' in message || channel.receive(message))
    send(socket, { owner, version: VERSION })
  })
  await once(server.listen(address), 'listening')

  return {
    address,
    serve,
    close() {
      server.close()
      for (const socket of callers.keys()) socket.destroy()
      if (address.endsWith('weir.sock')) rmSync(dirname(address), { recursive: true, force: true })
    },
  }
}
