import { addressOf, type SwarmPeer } from '../webtorrent/peer'

/** A host may be a VPN or a household with honest peers too, so it is shut out only after this many bans. */
const STRIKES = 3

/** The sources that have sent one torrent damaged data. */
export class Bans {
  /** The banned sources, as they are shown to the user. */
  readonly names: string[] = []
  /** Addresses to dial, hosts with a peer id, and web seeds' URLs. */
  readonly #keys = new Set<string>()
  readonly #strikes = new Map<string, number>()

  has(addressOrUrl: string): boolean {
    return this.#keys.has(addressOrUrl)
  }

  /** An incoming peer can change its port and id each time, so its host's count of bans is checked as well. */
  refuses({ connection: { host }, socketWire, isOutgoing }: SwarmPeer): boolean {
    return this.#keys.has(`${host} ${socketWire.peerId}`) || (!isOutgoing && (this.#strikes.get(host) ?? 0) >= STRIKES)
  }

  addPeer({ connection: { host, port }, socketWire, isOutgoing }: SwarmPeer): void {
    const id = `${host} ${socketWire.peerId}`
    if (this.#keys.has(id)) return
    const { p: claimedPort } = socketWire.peerExtendedHandshake
    const address = addressOf(host, !isOutgoing && typeof claimedPort === 'number' ? claimedPort : port)
    this.#keys.add(id).add(address)
    this.#strikes.set(host, (this.#strikes.get(host) ?? 0) + 1)
    this.names.push(address)
  }

  addWebSeed(url: string, name: string): void {
    if (!this.#keys.has(url)) this.names.push(name)
    this.#keys.add(url)
  }
}
