import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { onTestFinished } from 'vitest'

export interface Socks {
  /** With its port. */
  host: string
  /** The names that it was asked to look up. Each leads to loopback. */
  names: string[]
  logins: string[]
}

/** A SOCKS5 proxy that reaches only loopback, and takes any login. It closes when the test ends. */
export async function startSocks({ delayMs = 0 } = {}): Promise<Socks> {
  const socks: Socks = { host: '', names: [], logins: [] }

  async function serve(socket: Socket): Promise<void> {
    const next = async (): Promise<Buffer> => (await once(socket, 'data'))[0]
    const hasLogin = (await next()).subarray(2).includes(2)
    socket.write(Buffer.from([5, hasLogin ? 2 : 0]))
    if (hasLogin) {
      const login = await next()
      const userEnd = 2 + login.readUInt8(1)
      socks.logins.push(`${login.subarray(2, userEnd)}:${login.subarray(userEnd + 1)}`)
      socket.write(Buffer.from([1, 0]))
    }
    const request = await next()
    if (request[3] === 3) socks.names.push(request.subarray(5, -2).toString())
    await sleep(delayMs)
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
    socket.pipe(connect(request.readUInt16BE(request.length - 2), '127.0.0.1').on('error', () => {})).pipe(socket)
  }

  const server = createServer((socket) => serve(socket.on('error', () => {})).catch(() => {}))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  socks.host = `127.0.0.1:${(server.address() as AddressInfo).port}`
  return socks
}
