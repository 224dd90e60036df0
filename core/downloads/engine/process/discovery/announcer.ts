import { randomBytes } from 'node:crypto'
import { SECOND } from '../../../../../shared/util/units'
import { withDeadline } from '../../../../platform/abortable'
import type { Reach } from '../network/network'
import type { OpenNetwork } from '../network/open-network'
import type { Announce, TrackerAnswer } from './announce'
import { AnnounceQueue } from './announce-queue'
import { announceOverHttp } from './http-tracker'
import { UdpTrackers } from './udp-trackers'

const ANNOUNCE_MS = 15 * SECOND
const WANTED_PEERS = 200
/** Announced when no peer can connect, since many trackers refuse port 0. */
const NO_PORT = 1

export type TorrentAnnounce = Omit<Announce, 'peerId' | 'port' | 'key' | 'wantedPeers'>

/** Carries every torrent's announces to trackers, by the protocol that each one speaks. */
export class Announcer {
  readonly #network: OpenNetwork
  readonly #peerId: Uint8Array
  readonly #key = randomBytes(4)
  readonly #udp: UdpTrackers | null
  readonly #queues = new Map<string, AnnounceQueue>()
  /** The `stopped` announces under way, by torrent and tracker. A later `started` must not overtake one. */
  readonly goodbyes = new Map<string, Promise<void>>()

  constructor(network: OpenNetwork, peerId: Uint8Array) {
    this.#network = network
    this.#peerId = peerId
    this.#udp = network.datagrams && new UdpTrackers(network.datagrams)
  }

  /** Why this tracker is never asked. Null if it is. */
  whyOff(address: string): string | null {
    if (!URL.canParse(address) || !new URL(address).hostname) return 'Off: the address cannot be read'
    const { protocol } = new URL(address)
    if (protocol === 'udp:') return this.#udp ? null : 'Off: UDP does not go through the proxy'
    return /^https?:$/.test(protocol) ? null : 'Off: Weir asks only HTTP and UDP trackers'
  }

  queueOf({ protocol, host }: URL): AnnounceQueue {
    const queue = this.#queues.get(protocol + host) ?? new AnnounceQueue()
    this.#queues.set(protocol + host, queue)
    return queue
  }

  send(tracker: URL, about: TorrentAnnounce, { publicOnly, signal }: Reach): Promise<TrackerAnswer> {
    const announce: Announce = {
      ...about,
      peerId: this.#peerId,
      port: this.#network.port || NO_PORT,
      key: this.#key,
      wantedPeers: about.event === 'stopped' ? 0 : WANTED_PEERS,
    }
    return withDeadline(ANNOUNCE_MS, signal, (limited) =>
      tracker.protocol === 'udp:' && this.#udp
        ? this.#udp.announce(tracker, announce, { publicOnly, signal: limited })
        : announceOverHttp(this.#network, tracker, announce, { publicOnly, signal: limited }),
    )
  }
}
