import { EventEmitter } from 'node:events'
import { isIPv4 } from 'node:net'
import type { Datagrams } from '../network/open-network'
import { startsWithDictionary } from './bencoded'

/** The torrent port's UDP socket, in the shape in which the DHT library takes one. */
export class DhtSocket extends EventEmitter {
  readonly #datagrams: Datagrams
  readonly #port: number

  constructor(datagrams: Datagrams, port: number) {
    super()
    this.#datagrams = datagrams
    this.#port = port
    datagrams.onDatagram((data, address, from) => {
      if (!isIPv4(address) || !startsWithDictionary(data)) return
      try {
        // Copied, since the library keeps parts of it, and each would hold the socket's whole buffer in memory.
        this.emit('message', Buffer.from(data), { address, port: from })
      } catch {
        // The library throws on a message whose fields have the wrong types.
      }
    })
  }

  bind(): void {
    this.emit('listening')
  }

  address(): { port: number } {
    return { port: this.#port }
  }

  send(data: Uint8Array, _offset: number, _length: number, port: number, address: string): void {
    this.#datagrams.send(data, address, port)
  }

  close(): void {
    this.removeAllListeners('message')
    this.emit('close')
  }
}
