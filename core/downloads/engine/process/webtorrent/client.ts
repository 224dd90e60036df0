import { createHash, randomBytes } from 'node:crypto'
import WebTorrent from 'webtorrent'
import { version } from '../../../../../package.json'
import type { PeerConnection } from '../network/network'
import type { ClientOptions } from './client-options'
import { SwarmPeer } from './peer'
import { SwarmTorrent, type TorrentIdentity, type TorrentOwner } from './torrent'
import { ENCRYPTION } from './wire'

/** The most incoming connections that have yet to say which torrent they want. */
const MAX_STRANGERS = 200

/** Weir's own two letters and version, as BEP 20 has it. */
export function newPeerId(): Buffer {
  const digits = version.split('.').map((part) => Number.parseInt(part, 10).toString(36).toUpperCase())
  return Buffer.from(`-WR${digits.join('').padEnd(4, '0').slice(0, 4)}-${randomBytes(9).toString('base64url')}`)
}

/** How an encrypted greeting names a torrent. */
function hashedName(infoHash: string): string {
  return createHash('sha1').update('req2').update(infoHash, 'hex').digest('hex')
}

/** WebTorrent with no socket of its own. The build leaves out the parts that would open one (`left-out.json`). */
export class SwarmClient extends WebTorrent {
  readonly options: ClientOptions
  readonly #byHashedName = new Map<string, SwarmTorrent>()
  readonly #strangers = new Set<SwarmPeer>()

  constructor(peerId: Uint8Array, options: ClientOptions) {
    super({ peerId, tracker: false, dht: false, lsd: false, utp: false, natUpnp: false, natPmp: false })
    this.options = options
  }

  /** The ways to greet a peer, in the order to try them. */
  get encryptions(): number[] {
    return this.options.requireEncryption ? [ENCRYPTION.required] : [ENCRYPTION.offered, ENCRYPTION.off]
  }

  join(identity: TorrentIdentity, owner: TorrentOwner): SwarmTorrent {
    const torrent = new SwarmTorrent(this, identity, owner)
    const name = hashedName(identity.infoHash)
    this.#byHashedName.set(name, torrent)
    torrent.once('close', () => this.#byHashedName.delete(name))
    return torrent
  }

  find(infoHash: string): SwarmTorrent | undefined {
    return this.findHashed(hashedName(infoHash))
  }

  findHashed(name: string): SwarmTorrent | undefined {
    return this.#byHashedName.get(name)
  }

  /** With too many silent connections the oldest goes, so that they cannot lock real peers out. */
  accept(connection: PeerConnection): void {
    const [oldest] = this.#strangers
    if (oldest && this.#strangers.size >= MAX_STRANGERS) {
      this.#strangers.delete(oldest)
      oldest.destroy()
    }
    const peer = new SwarmPeer(this, connection, this.encryptions[0] as number, null)
    this.#strangers.add(peer)
    void peer.joined.then(() => this.#strangers.delete(peer))
  }
}
