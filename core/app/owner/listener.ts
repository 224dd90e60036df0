import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { Api } from '../../../shared/api/api'
import { toReply } from '../../../shared/api/reply'
import { newId } from '../../platform/ids'
import { type OwnerKind, type Request, receive, send } from './lines'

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

export async function listen(runDir: string, kind: OwnerKind): Promise<Listener> {
  const address = chooseAddress(runDir)
  const sockets = new Set<Socket>()
  let serve: (api: Api) => void = () => {}
  const ready = new Promise<Api>((resolve) => {
    serve = resolve
  })
  void ready.then((api) =>
    api.subscribe((event) => {
      for (const socket of sockets) send(socket, { event })
    }),
  )

  const server = createServer((socket) => {
    sockets.add(socket)
    socket.once('close', () => sockets.delete(socket))
    receive<Request>(socket, async ({ id, name, input }) => {
      send(socket, { id, reply: await toReply(ready.then((api) => api.call(name as never, input as never))) })
    })
    send(socket, { owner: { kind, pid: process.pid } })
  })
  await once(server.listen(address), 'listening')

  return {
    address,
    serve,
    close() {
      server.close()
      for (const socket of sockets) socket.destroy()
      if (address.endsWith('weir.sock')) rmSync(dirname(address), { recursive: true, force: true })
    },
  }
}
