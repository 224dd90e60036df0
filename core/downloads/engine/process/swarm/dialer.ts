import { setTimeout as sleep } from 'node:timers/promises'
import { MINUTE, SECOND } from '../../../../../shared/util/units'
import type { Network, PeerConnection, Transport } from '../network/network'
import type { SwarmClient } from '../webtorrent/client'
import { addressOf, SwarmPeer } from '../webtorrent/peer'
import type { SwarmTorrent } from '../webtorrent/torrent'

const MAX_CANDIDATES = 2000
const DIALS_AT_ONCE = 20
/** The limit across all torrents. Each may still have one dial, so that none is held up by another's dead peers. */
const ALL_DIALS_AT_ONCE = 150
const CONNECT_MS = 8 * SECOND
/** Some clients keep only one connection from a host, so the second transport starts a moment after the first. */
const HEAD_START_MS = 200
const RETRY_MS = [SECOND, 5 * SECOND, 15 * SECOND, MINUTE, 2 * MINUTE, 5 * MINUTE]
/** A seed gives an address up after this many failures, since peers that want its data will call it. */
const SEED_TRIES = 2

interface Candidate {
  host: string
  port: number
  publicOnly: boolean
  failures: number
  /** Infinite while it is being dialled or is connected. */
  dueAt: number
  transports: Transport[]
}

export interface DialingOptions {
  client: SwarmClient
  network: Network
  torrent: SwarmTorrent
  isBanned(address: string): boolean
  /** How many more peers the torrent could use. */
  room(): number
  isSeeding(): boolean
}

let allDials = 0

/** Calls the peers that a torrent has heard of, over TCP and µTP, with encryption and then without. */
export class Dialer {
  readonly #options: DialingOptions
  readonly #candidates = new Map<string, Candidate>()
  readonly #dials = new Set<AbortController>()
  #isStopped = false

  constructor(options: DialingOptions) {
    this.#options = options
  }

  get hasWaiting(): boolean {
    const now = performance.now()
    return [...this.#candidates.values()].some(({ dueAt }) => dueAt <= now)
  }

  add(host: string, port: number, publicOnly: boolean): void {
    const address = addressOf(host, port)
    const known = this.#candidates.get(address)
    // A peer that announces itself again is worth another try soon.
    if (known && Number.isFinite(known.dueAt))
      known.dueAt = Math.min(known.dueAt, performance.now() + (RETRY_MS[1] as number))
    if (known || !(port > 0 && port < 2 ** 16) || !this.#makeRoom()) return
    const candidate: Candidate = { host, port, publicOnly, failures: 0, dueAt: 0, transports: ['tcp', 'utp'] }
    this.#candidates.set(address, candidate)
    if (this.#mayDial()) void this.#call(address, candidate)
  }

  /** Dials whoever is due. */
  tick(): void {
    const now = performance.now()
    for (const [address, candidate] of this.#candidates) {
      if (!this.#mayDial()) return
      if (candidate.dueAt <= now) void this.#call(address, candidate)
    }
  }

  forgetAll(): void {
    this.#candidates.clear()
    for (const dial of this.#dials) dial.abort()
  }

  stop(): void {
    this.#isStopped = true
    this.forgetAll()
  }

  #makeRoom(): boolean {
    if (this.#candidates.size < MAX_CANDIDATES) return true
    const [address] =
      [...this.#candidates].find(([, { failures, dueAt }]) => failures > 0 && Number.isFinite(dueAt)) ?? []
    return address !== undefined && this.#candidates.delete(address)
  }

  #mayDial(): boolean {
    const { size } = this.#dials
    const hasTurn = size === 0 || (size < DIALS_AT_ONCE && allDials < ALL_DIALS_AT_ONCE)
    return !this.#isStopped && hasTurn && size < this.#options.room()
  }

  async #call(address: string, candidate: Candidate): Promise<void> {
    const { isBanned, isSeeding } = this.#options
    candidate.dueAt = Number.POSITIVE_INFINITY
    if (isBanned(address)) return
    const dial = new AbortController()
    this.#dials.add(dial)
    allDials++
    const peer = await this.#greet(candidate, dial.signal)
    this.#dials.delete(dial)
    allDials--
    setImmediate(() => this.tick())

    if (peer && !peer.destroyed) await new Promise((resolve) => peer.once('disconnect', resolve))
    const wasUseful = peer !== null && peer.socketWire.downloaded + peer.socketWire.uploaded > 0
    candidate.failures = wasUseful ? 1 : candidate.failures + 1
    candidate.dueAt = performance.now() + (RETRY_MS[Math.min(candidate.failures, RETRY_MS.length) - 1] as number)
    const isSpent = isSeeding()
      ? candidate.failures >= SEED_TRIES || peer?.socketWire.isSeeder
      : candidate.failures > 2 * RETRY_MS.length
    if (this.#candidates.get(address) !== candidate) return
    // The address goes to the back of the queue, or dead ones would be retried before the rest are tried once.
    this.#candidates.delete(address)
    if (!isSpent) this.#candidates.set(address, candidate)
  }

  async #greet(candidate: Candidate, signal: AbortSignal): Promise<SwarmPeer | null> {
    const { client, torrent } = this.#options
    for (const encryption of client.encryptions) {
      const connection = await this.#connect(candidate, signal)
      if (!connection) return null
      const peer = new SwarmPeer(client, connection, encryption, torrent)
      const hangUp = (): void => peer.destroy()
      signal.addEventListener('abort', hangUp)
      const hasJoined = await peer.joined.finally(() => signal.removeEventListener('abort', hangUp))
      const other: Transport = connection.transport === 'tcp' ? 'utp' : 'tcp'
      candidate.transports = [connection.transport, other]
      if (hasJoined) return peer
      // The peer answered the handshake, so another encryption mode would change nothing.
      if (peer.socketWire.peerId) return null
    }
    // Something else may be listening on that port, with the peer on the other transport.
    candidate.transports.reverse()
    return null
  }

  /** The first transport to connect wins. Null if neither does. */
  async #connect({ host, port, publicOnly, transports }: Candidate, stop: AbortSignal): Promise<PeerConnection | null> {
    if (stop.aborted) return null
    const attempts = transports.map(() => new AbortController())
    const giveUp = (): void => {
      for (const attempt of attempts) attempt.abort()
    }
    const overdue = setTimeout(giveUp, CONNECT_MS)
    stop.addEventListener('abort', giveUp)
    const open = async (at: number): Promise<PeerConnection> => {
      const { signal } = attempts[at] as AbortController
      signal.throwIfAborted()
      const connection = await this.#options.network.connect(transports[at] as Transport, host, port, {
        publicOnly,
        signal,
      })
      if (signal.aborted) connection.stream.on('error', () => {}).destroy()
      signal.throwIfAborted()
      attempts[1 - at]?.abort()
      return connection
    }
    const first = open(0)
    const second = Promise.race([first.catch(() => {}), sleep(HEAD_START_MS)]).then(() => open(1))
    const connection = await Promise.any([first, second]).catch(() => null)
    clearTimeout(overdue)
    stop.removeEventListener('abort', giveUp)
    return connection
  }
}
