import type { Duplex } from 'node:stream'
import Wire, { type Request } from 'bittorrent-protocol'
import { MIB } from '../../../../../shared/util/units'
import { repairBencode } from './bencode-repair'
import { KeyExchange } from './key-exchange'

/** Several times the bitfield of the largest torrent that Weir accepts. */
const MAX_MESSAGE_BYTES = MIB
/** Blocks wait for the socket to drain, so only a peer that provokes answers and reads none gets this far. */
const MAX_UNSENT_BYTES = 8 * MIB
/** Twice a piece of metadata, which is the largest extension message. */
const MAX_EXTENSION_BYTES = 32 * 1024
/** Limited because the wire keeps every name in each handshake, and each one restarts the metadata request. */
const MAX_EXTENSION_HANDSHAKES = 20
const RC4 = 2

repairBencode()

export const ENCRYPTION = { off: 0, offered: 1, required: 2 }

/**
 * WebTorrent's wire, joined straight to its socket. WebTorrent's pipeline copies each byte and sends each message
 * alone.
 */
export class SocketWire extends Wire {
  readonly stream: Duplex
  #isCorked = false
  #extensionHandshakes = 0

  constructor(stream: Duplex, type: string, encryption: number) {
    super(type, encryption)
    this.stream = stream
    if (this._encryptor) this._encryptor._dh = new KeyExchange()
  }

  get isEncrypted(): boolean {
    return this._encryptionMethod === RC4
  }

  /** Throws if the peer breaks the protocol. */
  receive(chunk: Uint8Array): void {
    // The parser copies an unfinished message together with the next chunk, so it first gets just that message's end.
    const lacking = this._bufferSize > 0 ? this._parserSize - this._bufferSize : 0
    const parts =
      lacking > 0 && lacking < chunk.length ? [chunk.subarray(0, lacking), chunk.subarray(lacking)] : [chunk]
    for (const part of parts) this._write(part, () => {})
  }

  override _push(data: Uint8Array): void {
    const { stream } = this
    if (this._finished || stream.destroyed) return
    if (stream.writableLength > MAX_UNSENT_BYTES) return void stream.destroy()
    if (!this.#isCorked) {
      this.#isCorked = true
      stream.cork()
      process.nextTick(() => {
        this.#isCorked = false
        stream.uncork()
      })
    }
    const bytes = this._encryptor?.encrypt(data) ?? data
    stream.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
  }

  /** Answers come in the order of the requests. The original shuffles the list as it removes, and so has to search it. */
  override _pull(requests: Request[], piece: number, offset: number, length: number): Request | null {
    const at = requests.findIndex((one) => one.piece === piece && one.offset === offset && one.length === length)
    return (at === 0 ? requests.shift() : at > 0 ? requests.splice(at, 1)[0] : null) ?? null
  }

  override _onMessageLength(buffer: Uint8Array): void {
    const length = new DataView(buffer.buffer, buffer.byteOffset).getUint32(0)
    if (length > MAX_MESSAGE_BYTES) throw new RangeError('The message is too long')
    super._onMessageLength(buffer)
  }

  override _onExtended(id: number, body: Uint8Array): void {
    if (body.length > MAX_EXTENSION_BYTES) return
    if (id !== 0 || ++this.#extensionHandshakes <= MAX_EXTENSION_HANDSHAKES) super._onExtended(id, body)
  }

  /** Rejects a cancelled request. Under BEP 6 every request gets an answer, so the peer would go on waiting for one. */
  override _onCancel(piece: number, offset: number, length: number): void {
    if (this._pull(this.peerRequests, piece, offset, length) && this.hasFast) this.reject(piece, offset, length)
  }

  /** The original stops the clock while the peer chokes, so requests that it never rejects would wait for ever. */
  override _resetTimeout(): void {
    super._resetTimeout(!this._finished)
  }
}
