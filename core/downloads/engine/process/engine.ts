import { readFile } from 'node:fs/promises'
import { LRUCache } from 'lru-cache'
import { messageOf } from '../../../../shared/util/errors'
import { magnetParameters, trackersOfMagnet } from '../../../../shared/util/magnet'
import { SECOND } from '../../../../shared/util/units'
import { readMetainfo } from '../../transfers/metainfo'
import { buildTorrent } from '../../transfers/torrent-file'
import { FileDisturbed } from '../files/piece-files'
import type { EngineCalls, EngineEvent, Job, LookUp, NetworkOptions } from '../protocol'
import { type ActiveOptions, ActiveTorrent, type Surroundings } from './active-torrent'
import { openDiscovery } from './discovery/open-discovery'
import { openNetwork } from './network/open-network'
import { Bans } from './swarm/bans'
import { RateLimit } from './swarm/rate-limit'
import { newPeerId, SwarmClient } from './webtorrent/client'

const GOODBYE_MS = 2 * SECOND
const REMEMBERED_TORRENTS = 500

type Async<Calls> = {
  [Name in keyof Calls]: Calls[Name] extends (input: infer Input) => infer Output
    ? (input: Input) => Output | Promise<Output>
    : never
}

/** Runs the torrents that it is told to, and reports. Core decides what runs when. */
export class Engine implements Async<EngineCalls> {
  readonly #emit: (event: EngineEvent) => void
  readonly #active = new Map<string, ActiveTorrent>()
  readonly #limits = { download: new RateLimit(), upload: new RateLimit() }
  /** Peers and bans are kept across a stop, such as the one between a magnet's metadata and its payload. */
  readonly #lastPeers = new LRUCache<string, string[]>({ max: REMEMBERED_TORRENTS })
  readonly #bans = new LRUCache<string, Bans>({ max: REMEMBERED_TORRENTS })
  /** Trackers that are being told of a stop. */
  readonly #goodbyes = new Set<Promise<void>>()
  #surroundings!: Promise<Surroundings>

  constructor(emit: (event: EngineEvent) => void) {
    this.#emit = emit
    setInterval(() => this.#report([...this.#active.values()].filter((active) => active.tick())), SECOND)
  }

  async configure(options: NetworkOptions): Promise<void> {
    this.#surroundings = this.#open(options)
    await this.#surroundings
  }

  limit({ download, upload }: { download: number; upload: number }): void {
    this.#limits.download.set(download)
    this.#limits.upload.set(upload)
  }

  /** Only the trackers and peers are used: a magnet's other parameters name addresses to fetch. */
  async lookUp({ infoHash, magnet, publicOnly }: LookUp): Promise<void> {
    const tiers = trackersOfMagnet(magnet).map((tracker) => [tracker])
    const peerAddresses = magnetParameters(magnet).getAll('x.pe')
    await this.#add({ infoHash, isPrivate: false, info: null, tiers, publicOnly, peerAddresses, work: null })
  }

  async run(job: Job): Promise<void> {
    const { infoHash, publicOnly } = job
    const meta = readMetainfo({ torrent: await readFile(job.torrentPath), listsNamedPadding: job.listsNamedPadding })
    const { isPrivate, info, tiers } = meta
    await this.#add({ infoHash, isPrivate, info, tiers, publicOnly, peerAddresses: [], work: { job, meta } })
  }

  async stop(infoHash: string): Promise<void> {
    const active = this.#active.get(infoHash)
    if (!active) return
    this.#active.delete(infoHash)
    this.#lastPeers.set(infoHash, active.peerAddresses)
    await active.stop()
    const goodbye = active.search.stop().finally(() => this.#goodbyes.delete(goodbye))
    this.#goodbyes.add(goodbye)
    this.#report([active])
  }

  announce(infoHash: string): void {
    this.#active.get(infoHash)?.search.announceNow()
  }

  order({ infoHash, inOrder }: { infoHash: string; inOrder: boolean }): void {
    const downloader = this.#active.get(infoHash)?.payload?.downloader
    if (downloader) downloader.inOrder = inOrder
  }

  swarm(infoHash: string): ReturnType<EngineCalls['swarm']> {
    return this.#active.get(infoHash)?.swarm() ?? { peers: [], trackers: [] }
  }

  /** The sockets close at once. Only the router's answer about the forwarded port takes time, so it is not awaited. */
  async cutOff(): Promise<void> {
    void (await this.#surroundings).network.close()
  }

  async quit(): Promise<void> {
    await Promise.all([...this.#active.keys()].map((infoHash) => this.stop(infoHash)))
    const { discovery, network } = await this.#surroundings
    const closed = Promise.all(this.#goodbyes)
      .then(() => discovery.close())
      .then(() => network.close())
    await Promise.race([closed, new Promise((done) => setTimeout(done, GOODBYE_MS))])
  }

  async #open(options: NetworkOptions): Promise<Surroundings> {
    const peerId = newPeerId()
    const network = await openNetwork(options, (message) => this.#emit({ type: 'warning', message }))
    const discovery = openDiscovery(network, options, peerId)
    const { requireEncryption } = options
    const client = new SwarmClient(peerId, {
      port: network.port,
      hasDht: discovery.dhtPort !== null,
      requireEncryption,
    })
    network.onConnection((connection) => client.accept(connection))
    return { client, network, discovery, limits: this.#limits }
  }

  async #add(options: Omit<ActiveOptions, 'bans' | 'onMetadata' | 'onChange' | 'onFailure'>): Promise<void> {
    const { infoHash, tiers, isPrivate } = options
    const surroundings = await this.#surroundings
    await this.stop(infoHash)
    const bans = this.#bans.get(infoHash) ?? new Bans()
    this.#bans.set(infoHash, bans)
    const active: ActiveTorrent = new ActiveTorrent(surroundings, {
      ...options,
      // A private torrent's peers come from its tracker alone.
      peerAddresses: [...options.peerAddresses, ...((!isPrivate && this.#lastPeers.get(infoHash)) || [])],
      bans,
      onMetadata: (info) =>
        this.#emit({ type: 'metadata', infoHash, torrent: buildTorrent(info, tiers, []).toString('base64') }),
      onChange: () => this.#active.get(infoHash) === active && this.#report([active]),
      onFailure: (error) =>
        this.#emit(
          error instanceof FileDisturbed
            ? { type: 'disturbed', infoHash, differing: error.differing }
            : { type: 'failed', infoHash, reason: messageOf(error) },
        ),
    })
    this.#active.set(infoHash, active)
    this.#report([active])
  }

  #report(torrents: ActiveTorrent[]): void {
    if (torrents.length > 0) this.#emit({ type: 'progress', reports: torrents.map((torrent) => torrent.report()) })
  }
}
