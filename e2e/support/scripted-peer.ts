import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { type AddressInfo, createServer, type Socket } from 'node:net'
import type { Block } from '../../core/downloads/engine/process/swarm/source'

const GREETING = Buffer.from('\x13BitTorrent protocol')
const HANDSHAKE_BYTES = 68
export const MESSAGE = {
  choke: 0,
  unchoke: 1,
  interested: 2,
  have: 4,
  bitfield: 5,
  request: 6,
  piece: 7,
  cancel: 8,
  reject: 16,
  extended: 20,
}

export interface Script {
  content: Buffer
  pieceLength: number
  /** By default all of them. */
  has?(piece: number): boolean
  /** Gives the bytes to send, or null to leave the request unanswered. */
  answer?(block: Block, right: Buffer, socket: Socket): Buffer | null | Promise<Buffer | null>
  /** Replaces the bitfield and the unchoke that follow the handshake. */
  greet?(socket: Socket): void
  /** Hears each extension message, by the id that the script gave it. */
  onExtended?(id: number, body: Buffer, socket: Socket): void
}

export interface ScriptedPeer {
  port: number
  requests: Block[]
  cancels: Block[]
  /** How many connections have got as far as a handshake, and how many of them are open. */
  handshakes: number
  open: number
  close(): Promise<void>
}

export function message(id: number, numbers: number[] = [], rest: Uint8Array = Buffer.alloc(0)): Buffer {
  const head = Buffer.alloc(5 + 4 * numbers.length)
  head.writeUInt32BE(head.length - 4 + rest.length)
  head[4] = id
  for (const [index, number] of numbers.entries()) head.writeUInt32BE(number, 5 + 4 * index)
  return Buffer.concat([head, rest])
}

export function extended(id: number, ...parts: (string | Uint8Array)[]): Buffer {
  return message(MESSAGE.extended, [], Buffer.concat([Buffer.of(id), ...parts.map((part) => Buffer.from(part))]))
}

/** A plaintext peer on loopback that does as its script says, however wrong. It shares no code with the engine. */
export async function startScriptedPeer({
  content,
  pieceLength,
  has,
  answer,
  greet,
  onExtended,
}: Script): Promise<ScriptedPeer> {
  const sockets = new Set<Socket>()
  const peerId = randomBytes(20)
  const bitfield = Buffer.alloc(Math.ceil(content.length / pieceLength / 8))
  for (let piece = 0; piece * pieceLength < content.length; piece++)
    if (has?.(piece) ?? true) bitfield[piece >> 3] = (bitfield[piece >> 3] ?? 0) | (0x80 >> (piece & 7))

  async function onMessage(socket: Socket, body: Buffer): Promise<void> {
    if (body[0] === MESSAGE.extended) onExtended?.(body[1] as number, body.subarray(2), socket)
    if (body[0] !== MESSAGE.request && body[0] !== MESSAGE.cancel) return
    const block = { piece: body.readUInt32BE(1), offset: body.readUInt32BE(5), length: body.readUInt32BE(9) }
    if (body[0] === MESSAGE.cancel) return void peer.cancels.push(block)
    peer.requests.push(block)
    const start = block.piece * pieceLength + block.offset
    const right = Buffer.from(content.subarray(start, start + block.length))
    const data = answer ? await answer(block, right, socket) : right
    if (data) socket.write(message(MESSAGE.piece, [block.piece, block.offset], data))
  }

  function onHandshake(socket: Socket, handshake: Buffer): void {
    peer.handshakes++
    peer.open++
    socket.once('close', () => peer.open--)
    socket.write(
      Buffer.concat([GREETING, Buffer.from([0, 0, 0, 0, 0, 0x10, 0, 0]), handshake.subarray(28, 48), peerId]),
    )
    if (greet) greet(socket)
    else socket.write(Buffer.concat([message(MESSAGE.bitfield, [], bitfield), message(MESSAGE.unchoke)]))
  }

  const server = createServer((socket) => {
    let [unread, isGreeted] = [Buffer.alloc(0), false]
    sockets.add(socket.on('error', () => {}).setNoDelay())
    socket.on('data', (chunk) => {
      unread = Buffer.concat([unread, chunk])
      if (!isGreeted && unread.length >= HANDSHAKE_BYTES) {
        if (!unread.subarray(0, GREETING.length).equals(GREETING)) return void socket.destroy()
        onHandshake(socket, unread)
        ;[unread, isGreeted] = [unread.subarray(HANDSHAKE_BYTES), true]
      }
      while (isGreeted && unread.length >= 4 && unread.length >= 4 + unread.readUInt32BE()) {
        const end = 4 + unread.readUInt32BE()
        void onMessage(socket, unread.subarray(4, end))
        unread = unread.subarray(end)
      }
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const peer: ScriptedPeer = {
    port: (server.address() as AddressInfo).port,
    requests: [],
    cancels: [],
    handshakes: 0,
    open: 0,
    async close() {
      for (const socket of sockets) socket.destroy()
      await once(server.close(), 'close')
    },
  }
  return peer
}
