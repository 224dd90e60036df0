import type Wire from 'bittorrent-protocol'
import type WebTorrent from 'webtorrent'
import Torrent from 'webtorrent/lib/torrent.js'
import { version } from '../../../../../package.json'
import type { PeerAddress } from '../discovery/announce'
import type { ClientOptions } from './client-options'
import { awaitMetadata, offerMetadata } from './metadata-exchange'
import type { SwarmPeer } from './peer'
import { readPeerLists } from './peer-exchange'

export const UPLOAD_SLOTS = 10
export const MAX_QUEUED_REQUESTS = 1000

type Client = WebTorrent & { options: ClientOptions }

/** What Weir decides in WebTorrent's place. */
export interface TorrentOwner {
  admits(peer: SwarmPeer): boolean
  /** Both handshakes are done, and nothing else has been sent. */
  onJoined(peer: SwarmPeer): void
  onPeerHeardOf(peer: PeerAddress): void
  /** The torrent's `info`, as written and checked against its hash. */
  onMetadata(info: Uint8Array): void
}

export interface TorrentIdentity {
  infoHash: string
  isPrivate: boolean
  /** Null for a magnet. */
  info: Uint8Array | null
}

/**
 * WebTorrent's torrent, which keeps its peers, their extensions and the choking. It is given no .torrent or magnet, so
 * WebTorrent's own discovery, dialling, picking and storage never start. Weir replaces them.
 */
export class SwarmTorrent extends Torrent {
  readonly #client: Client
  readonly #info: Uint8Array | null
  readonly #owner: TorrentOwner
  readonly #peers = new WeakMap<Wire, SwarmPeer>()

  constructor(client: Client, { infoHash, isPrivate, info }: TorrentIdentity, owner: TorrentOwner) {
    super(null, client, { private: isPrivate, uploads: UPLOAD_SLOTS })
    this.#client = client
    this.#info = info
    this.#owner = owner
    this.infoHash = infoHash
    this.ready = true
    this.metadata = info !== null
  }

  admit(peer: SwarmPeer): boolean {
    this.#peers.set(peer.socketWire, peer)
    return !this.destroyed && this.#owner.admits(peer)
  }

  rechoke(): void {
    if (this.wires.length > 0) this._rechoke()
  }

  override _drain(): void {}

  override _onWire(wire: Wire, address: string): void {
    super._onWire(wire, address)
    const { port } = this.#client.options
    Object.assign(wire.extendedHandshake, { v: `Weir ${version}`, reqq: MAX_QUEUED_REQUESTS, ...(port && { p: port }) })
    readPeerLists(wire, (peer) => this.#owner.onPeerHeardOf(peer))
    if (!this.#info) awaitMetadata(wire, this.infoHash, (info) => this.#onMetadata(info))
    // A private torrent's metadata is not offered: only its tracker may hand that out.
    else if (!this.private) offerMetadata(wire, this.#info)
  }

  override _onWireWithMetadata(wire: Wire): void {
    const peer = this.#peers.get(wire)
    if (peer && !peer.destroyed) this.#owner.onJoined(peer)
  }

  #onMetadata(info: Uint8Array): void {
    if (this.metadata) return
    this.metadata = true
    this.#owner.onMetadata(info)
  }
}
