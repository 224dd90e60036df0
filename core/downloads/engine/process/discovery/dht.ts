import { isIPv4 } from 'node:net'
import Dht from 'bittorrent-dht'
import { MINUTE, SECOND } from '../../../../../shared/util/units'
import type { NetworkOptions } from '../../protocol'
import type { Datagrams } from '../network/open-network'
import type { PeerAddress } from './announce'
import { parseNode, readNodes, saveNodes } from './dht-nodes'
import { DhtSocket } from './dht-socket'
import type { Sought } from './discovery'
import { isConnectable } from './peer-lists'

const ANNOUNCE_EVERY_MS = 15 * MINUTE
const FIRST_STARVED_MS = 10 * SECOND
const LOOK_EVERY_MS = 2 * SECOND
const SAVE_EVERY_MS = 10 * MINUTE
/** How long other clients' announces are handed out. */
const KEEP_PEERS_MS = 30 * MINUTE
/** The most lookups at once: for seeds, and in all. */
const MAX_FOR_SEEDS = 2
const MAX_LOOKUPS = 6

interface Entry {
  sought: Sought
  announcedAt: number
  starvedRounds: number
}

/** One DHT node, which announces every public torrent and finds its peers. */
export class DhtSearch {
  readonly port: number
  readonly #dht: Dht
  readonly #datagrams: Datagrams
  readonly #options: NetworkOptions
  readonly #entries = new Map<string, Entry>()
  readonly #lookingUp = new Set<string>()
  readonly #timers: NodeJS.Timeout[]
  #joinAt = 0
  #failedJoins = 0
  #isClosed = false

  constructor(datagrams: Datagrams, port: number, options: NetworkOptions) {
    this.port = port
    this.#datagrams = datagrams
    this.#options = options
    // `bootstrap` is off because the library would look its host names up with the system's resolver.
    this.#dht = new Dht({ bootstrap: false, socket: new DhtSocket(datagrams, port), maxAge: KEEP_PEERS_MS })
    this.#dht.on('peer', (peer: PeerAddress, infoHash: Buffer) => {
      if (isConnectable(peer)) this.#entries.get(infoHash.toString('hex'))?.sought.onPeer(peer.host, peer.port, 'dht')
    })
    this.#dht.on('node', () => this.#dht.nodes.count() === 1 && setImmediate(() => this.#onJoined()))
    this.#dht.listen()
    this.#timers = [setInterval(() => this.#look(), LOOK_EVERY_MS), setInterval(() => this.#save(), SAVE_EVERY_MS)]
  }

  /** Starts announcing a torrent. Gives the function that stops that. */
  add(sought: Sought): () => void {
    const entry = { sought, announcedAt: Number.NEGATIVE_INFINITY, starvedRounds: 0 }
    this.#entries.set(sought.infoHash, entry)
    queueMicrotask(() => this.#look())
    return () => void (this.#entries.get(sought.infoHash) === entry && this.#entries.delete(sought.infoHash))
  }

  announceNow(infoHash: string): void {
    const entry = this.#entries.get(infoHash)
    if (entry && !this.#lookingUp.has(infoHash)) this.#announce(entry)
  }

  addNode({ host, port }: PeerAddress): void {
    if (!this.#isClosed && isIPv4(host) && isConnectable({ host, port })) this.#dht.addNode({ host, port })
  }

  async close(): Promise<void> {
    this.#isClosed = true
    for (const timer of this.#timers) clearInterval(timer)
    const saving = this.#save()
    this.#dht.destroy()
    await saving
  }

  #save(): Promise<void> {
    return saveNodes(this.#options.dhtNodesPath, this.#dht.nodes.toArray())
  }

  #join(): void {
    this.#joinAt = performance.now() + Math.min(5 * SECOND * 2 ** this.#failedJoins++, 5 * MINUTE)
    void readNodes(this.#options.dhtNodesPath).then((nodes) => nodes.map((node) => this.addNode(node)))
    for (const { host, port } of this.#options.dhtBootstrap.flatMap(parseNode)) {
      this.#datagrams.resolve(host, false).then(
        (addresses) => addresses.map((address) => this.addNode({ host: address, port })),
        () => {},
      )
    }
  }

  #onJoined(): void {
    if (this.#isClosed) return
    this.#failedJoins = 0
    // Looking up its own id fills the table with its neighbours, and makes it known to them.
    this.#dht.lookup(this.#dht.nodeId, () => {})
    this.#look()
  }

  #look(): void {
    if (this.#isClosed || this.#entries.size === 0) return
    const now = performance.now()
    if (this.#dht.nodes.count() === 0) return void (now >= this.#joinAt && this.#join())
    for (const entry of this.#entries.values()) {
      if (this.#lookingUp.size >= MAX_LOOKUPS) return
      const { sought, announcedAt, starvedRounds } = entry
      const wait = sought.isStarved() ? FIRST_STARVED_MS * 2 ** Math.min(starvedRounds, 5) : ANNOUNCE_EVERY_MS
      if (now - announcedAt < wait || this.#lookingUp.has(sought.infoHash)) continue
      if (this.#lookingUp.size < MAX_FOR_SEEDS || sought.amounts().left > 0) this.#announce(entry)
    }
  }

  #announce(entry: Entry): void {
    const { infoHash } = entry.sought
    this.#lookingUp.add(infoHash)
    entry.starvedRounds = entry.sought.isStarved() ? entry.starvedRounds + 1 : 0
    entry.announcedAt = performance.now()
    this.#dht.lookup(infoHash, () => {
      this.#lookingUp.delete(infoHash)
      if (!this.#isClosed && this.#entries.has(infoHash)) {
        this.#dht.announce(infoHash, this.port, (error) => {
          // No node accepted the announce, so it is due again in a minute.
          if (error) entry.announcedAt = Math.min(entry.announcedAt, performance.now() + MINUTE - ANNOUNCE_EVERY_MS)
        })
      }
      this.#look()
    })
  }
}
