import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, writeFile } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { type Connection, connectTo } from '../../core/app/owner/connection'
import { receive, send } from '../../core/app/owner/lines'
import { ownerAddress } from '../../core/app/owner/lock'
import type { Profile } from './profile'

export interface Served {
  process: ChildProcessWithoutNullStreams
  call: Connection['call']
  /** Resolves when it has gone, however that came about. */
  closed: Promise<void>
}

/** Starts `weir serve` and connects to it, as a command would. */
export async function startServe(profile: Profile): Promise<Served> {
  const child = profile.spawn('serve')
  let complaint = ''
  child.stderr.on('data', (data) => (complaint += data))
  await new Promise((resolve, reject) => {
    child.stdout.once('data', resolve)
    child.once('exit', () => reject(new Error(`weir serve did not start: ${complaint}`)))
  })
  const connection = await connectTo(ownerAddress(profile.configDir))
  if (!connection) throw new Error('weir serve does not answer')
  return { process: child, call: connection.call, closed: connection.closed }
}

/** Stands in for the `weir serve` of another version. It outnumbers any other owner, and answers every call with `[]`. */
export async function startOtherVersion(
  profile: Profile,
  version?: string,
): Promise<{ asked: string[]; close(): void }> {
  const address = process.platform === 'win32' ? join('\\\\.\\pipe', profile.dir) : join(profile.dir, 'other.sock')
  const asked: string[] = []
  const sockets: Socket[] = []
  const server = createServer((socket) => {
    sockets.push(socket)
    receive(socket, (message) => {
      if (!('name' in message)) return
      asked.push(message.name)
      send(socket, { id: message.id, reply: { value: [] } })
    })
    send(socket, { owner: { kind: 'serve', pid: 4321 }, version })
  })
  await once(server.listen(address), 'listening')
  await mkdir(join(profile.configDir, 'run'), { recursive: true })
  await writeFile(join(profile.configDir, 'run', 'owner.99'), address)
  return {
    asked,
    close() {
      server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}
