import Peer from 'webtorrent/lib/peer.js'
import type Torrent from 'webtorrent/lib/torrent.js'
import { SECOND } from '../../../../../shared/util/units'
import type { PeerConnection } from '../network/network'
import type { ClientOptions } from './client-options'
import { ENCRYPTION, SocketWire } from './wire'

/** Short enough that a peer which never answers an encrypted greeting is soon tried in plaintext. */
const HANDSHAKE_MS = 6 * SECOND

interface PeerTorrent extends Torrent {
  admit(peer: SwarmPeer): boolean
}

interface PeerClient {
  peerId: string
  options: ClientOptions
  find(infoHash: string): PeerTorrent | undefined
  findHashed(name: string): PeerTorrent | undefined
}

let connections = 0

export function addressOf(host: string, port: number): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`
}

/** WebTorrent's peer, on a connection that Weir's own network made. An error ends only this peer. */
export class SwarmPeer extends Peer {
  readonly connection: PeerConnection
  readonly isOutgoing: boolean
  readonly socketWire: SocketWire
  /** Whether the handshake succeeded and the torrent took the peer. */
  readonly joined: Promise<boolean>
  heardAt = performance.now()
  readonly #client: PeerClient
  #torrent: PeerTorrent | null

  /** Without a torrent it is an incoming peer, which names one in its greeting. */
  constructor(client: PeerClient, connection: PeerConnection, encryption: number, torrent: PeerTorrent | null) {
    const type = `${connection.transport}${torrent ? 'Outgoing' : 'Incoming'}`
    super(String(++connections), type, encryption)
    const { stream, host, port } = connection
    const wire = new SocketWire(stream, type, encryption)
    Object.assign(this, { conn: stream, wire, addr: addressOf(host, port), connected: true })
    this.connection = connection
    this.isOutgoing = torrent !== null
    this.socketWire = wire
    this.#client = client
    this.#torrent = torrent

    this.joined = new Promise<boolean>((resolve) => {
      const overdue = setTimeout(() => this.destroy(), HANDSHAKE_MS)
      const settle = (hasJoined: boolean): void => {
        clearTimeout(overdue)
        resolve(hasJoined)
      }
      this.once('disconnect', () => settle(false))
      wire.once('handshake', (infoHash, peerId) => settle(this.#join(infoHash, peerId)))
    })
    for (const event of ['end', 'close', 'error']) stream.on(event, () => this.destroy())
    for (const event of ['finish', 'error']) wire.on(event, () => this.destroy())
    stream.on('data', (chunk) => this.#receive(chunk))
    wire.once('crypto-infohash', (hashed) => this.#findEncrypted(hashed))
    wire.once('crypto-handshake', () => this.isOutgoing && this.handshake())

    if (torrent && encryption === ENCRYPTION.off) this.handshake()
    else if (torrent) wire.startEncryption(torrent.infoHash)
  }

  override handshake(): void {
    const torrent = this.#torrent
    if (!torrent || this.sentHandshake) return
    this.sentHandshake = true
    const dht = !torrent.private && this.#client.options.hasDht
    this.socketWire.handshake(torrent.infoHash, this.#client.peerId, { dht, fast: true })
  }

  #receive(chunk: Uint8Array): void {
    this.heardAt = performance.now()
    try {
      if (!this.destroyed) this.socketWire.receive(chunk)
    } catch (error) {
      this.destroy(error)
    }
  }

  #findEncrypted(hashedInfoHash: string): void {
    this.#torrent = this.#client.findHashed(hashedInfoHash) ?? null
    if (this.#torrent) this.socketWire.setInfoHash(this.#torrent.infoHash)
    else this.destroy()
  }

  /** Must run in the same turn as the handshake, or the extensions would miss it and accept unchecked metadata. */
  #join(infoHash: string, peerId: string): boolean {
    const client = this.#client
    const torrent = this.#torrent ?? client.find(infoHash)
    const isAllowed = this.socketWire.isEncrypted || !client.options.requireEncryption
    const isOurselves = peerId === client.peerId
    if (this.destroyed || torrent?.infoHash !== infoHash || !isAllowed || isOurselves || !torrent.admit(this)) {
      this.destroy()
      return false
    }
    this.#torrent = torrent
    this.swarm = torrent
    torrent._registerPeer(this)
    this.onHandshake(infoHash, peerId)
    return !this.destroyed
  }
}
