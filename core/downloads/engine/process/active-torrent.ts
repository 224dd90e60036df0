import { maskUrl } from '../../../../shared/util/secrets'
import type { EngineCalls, Progress } from '../protocol'
import type { Discovery, PeerSearch, PeerSource } from './discovery/discovery'
import type { Network } from './network/network'
import type { Bans } from './swarm/bans'
import { Dialer } from './swarm/dialer'
import { Payload, type PayloadOptions } from './swarm/payload'
import { Peers } from './swarm/peers'
import type { SwarmClient } from './webtorrent/client'
import type { SwarmPeer } from './webtorrent/peer'
import type { SwarmTorrent, TorrentIdentity } from './webtorrent/torrent'

/** The bytes left that trackers are told before the metadata is in. With 0, Weir would be taken for a seed. */
const UNKNOWN_LEFT = 16_384
const RECHOKE_TICKS = 10
/** An idle seed reports on each of its first `ALERT_TICKS` ticks, and then once in `QUIET_TICKS`. */
const ALERT_TICKS = 10
const QUIET_TICKS = 30

/** What all torrents share. */
export interface Surroundings extends Pick<PayloadOptions, 'network' | 'limits'> {
  client: SwarmClient
  network: Network
  discovery: Discovery
}

export interface ActiveOptions extends TorrentIdentity {
  tiers: string[][]
  publicOnly: boolean
  /** Peers to dial first, as `host:port`. */
  peerAddresses: string[]
  bans: Bans
  /** What to download or seed. Null if the torrent only looks for its metadata. */
  work: Pick<PayloadOptions, 'job' | 'meta'> | null
  onMetadata(info: Uint8Array): void
  onChange(): void
  onFailure(error: unknown): void
}

/** One torrent in the engine: finds peers, connects to them, and trades its payload. */
export class ActiveTorrent {
  readonly search: PeerSearch
  readonly payload: Payload | null
  readonly #options: ActiveOptions
  readonly #discovery: Discovery
  readonly #torrent: SwarmTorrent
  readonly #peers: Peers
  readonly #dialer: Dialer
  #reported = { uploaded: 0, downloaded: 0 }
  #ticks = 0
  #quietTicks = 0

  constructor({ client, network, discovery, limits }: Surroundings, options: ActiveOptions) {
    const { infoHash, tiers, isPrivate, publicOnly, bans, work, onChange, onFailure } = options
    const peers = new Peers(client.peerId, bans)
    this.#options = options
    this.#discovery = discovery
    this.#peers = peers
    const onDone = (isWhole: boolean): void => {
      if (isWhole) this.search.completed()
      onChange()
    }
    this.payload = work && new Payload({ ...work, network, limits, peers, bans, onDone, onChange, onFailure })
    this.#torrent = client.join(options, {
      admits: (peer) => peers.admit(peer),
      onJoined: (peer) => this.#onJoined(peer),
      onPeerHeardOf: ({ host, port }) => this.#addPeer(host, port, 'pex'),
      onMetadata: options.onMetadata,
    })
    this.#dialer = new Dialer({
      client,
      network,
      torrent: this.#torrent,
      isBanned: (address) => bans.has(address),
      room: () => peers.room,
      isSeeding: () => this.#isSeeding,
    })
    this.search = discovery.search({
      infoHash,
      tiers,
      isPrivate,
      publicOnly,
      amounts: () => ({ uploaded: 0, downloaded: 0, ...this.payload?.moved, left: this.payload?.left ?? UNKNOWN_LEFT }),
      isStarved: () => !this.#isSeeding && peers.size === 0,
      onPeer: (host, port, source) => this.#addPeer(host, port, source),
      onTrackerSwitch: () => {
        this.#dialer.forgetAll()
        for (const peer of peers.all()) peer.destroy()
      },
      onChange,
    })
    for (const address of options.peerAddresses) this.#addAddress(address)
  }

  /** The connected peers that Weir dialled, which are worth dialling first at the next start. */
  get peerAddresses(): string[] {
    return this.#peers.all().flatMap(({ isOutgoing, addr }) => (isOutgoing && addr) || [])
  }

  /** Called every second. Gives whether there is anything to report. */
  tick(): boolean {
    this.payload?.tick()
    this.#peers.tick()
    this.#dialer.tick()
    if (++this.#ticks % RECHOKE_TICKS === 0) {
      this.#torrent.rechoke()
      if (this.#peers.room <= 0 && this.#dialer.hasWaiting) this.#peers.dropUseless()
    }
    const isQuiet =
      this.#isSeeding && this.#peers.size === 0 && this.payload?.moved.uploaded === this.#reported.uploaded
    this.#quietTicks = isQuiet ? this.#quietTicks + 1 : 0
    return this.#quietTicks < ALERT_TICKS || this.#quietTicks % QUIET_TICKS === 0
  }

  report(): Progress {
    const { payload } = this
    const before = this.#reported
    this.#reported = { ...(payload?.moved ?? before) }
    return {
      infoHash: this.#options.infoHash,
      checkpoint: payload?.takeCheckpoint() ?? null,
      uploaded: this.#reported.uploaded - before.uploaded,
      downloaded: this.#reported.downloaded - before.downloaded,
      downloadSpeed: payload?.meters.download.speed ?? 0,
      uploadSpeed: payload?.meters.upload.speed ?? 0,
      peers: this.#peers.size + (payload?.webSeeds.filter(({ meter }) => meter.speed > 0).length ?? 0),
      problem: this.search.problem,
      banned: this.#options.bans.names,
    }
  }

  swarm(): ReturnType<EngineCalls['swarm']> {
    const webSeeds = this.payload?.webSeeds ?? []
    const peers = this.#peers.all().map(({ addr, socketWire: wire, connection }) => {
      const { v } = wire.peerExtendedHandshake
      const ways = [connection.transport === 'utp' && 'µTP', wire.isEncrypted && 'encrypted'].filter(Boolean).join(', ')
      const name = v instanceof Uint8Array ? Buffer.from(v.subarray(0, 60)).toString() : ''
      const client = ways ? `${name} (${ways})`.trim() : name
      return { address: addr ?? '', client, downloadSpeed: wire.downloadSpeed(), uploadSpeed: wire.uploadSpeed() }
    })
    const servers = webSeeds
      .filter(({ meter }) => meter.speed > 0)
      .map(({ url, meter }) => ({
        address: maskUrl(url),
        client: 'Web seed',
        downloadSpeed: meter.speed,
        uploadSpeed: 0,
      }))
    return {
      peers: [...peers, ...servers],
      trackers: [
        ...this.search.trackers(),
        ...webSeeds.map(({ url, status }) => ({ url: `Web seed ${maskUrl(url)}`, status })),
      ],
    }
  }

  /** Resolves once nothing more will be written. The trackers have yet to be told. */
  async stop(): Promise<void> {
    this.#dialer.stop()
    const flushed = this.payload?.stop()
    this.#torrent.destroy()
    await flushed
  }

  get #isSeeding(): boolean {
    return this.payload?.downloader.isDone ?? false
  }

  #addAddress(address: string): void {
    const [, host, port] = /^\[?(.+?)\]?:(\d+)$/.exec(address) ?? []
    if (host) this.#addPeer(host, Number(port), 'magnet')
  }

  /** `publicOnly` does not hold for local discovery, whose peers are always private and do not come from a feed. */
  #addPeer(host: string, port: number, source: PeerSource): void {
    this.#dialer.add(host, port, this.#options.publicOnly && source !== 'lsd')
  }

  #onJoined(peer: SwarmPeer): void {
    const wire = peer.socketWire
    if (this.payload) this.payload.trade(peer)
    else if (wire.hasFast) wire.haveNone()
    const { dhtPort } = this.#discovery
    if (dhtPort === null || this.#options.isPrivate) return
    if (wire.peerExtensions.dht) wire.port(dhtPort)
    wire.once('port', (port: number) => port > 0 && this.#discovery.addDhtNode(peer.connection.host, port))
  }
}
