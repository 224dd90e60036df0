import { randomBytes } from 'node:crypto'
import { createSocket } from 'node:dgram'
import { MINUTE, SECOND } from '../../../../../shared/util/units'
import type { Sought } from './discovery'
import { isConnectable } from './peer-lists'

const GROUP = '239.192.152.143'
const GROUP_PORT = 6771
const ANNOUNCE_EVERY_MS = 5 * MINUTE
const SEND_EVERY_MS = SECOND / 2

/**
 * Finds peers on the local network (BEP 14), for all public torrents through one socket. The `bittorrent-lsd` package
 * opens a socket for each torrent, and throws out of its handler when a datagram is cut short.
 */
export class LocalSearch {
  readonly #port: number
  /** Sent with each announce, so that Weir can ignore its own. */
  readonly #cookie = randomBytes(4).toString('hex')
  readonly #socket = createSocket({ type: 'udp4', reuseAddr: true })
  readonly #sought = new Map<string, Sought>()
  /** The info-hashes that wait to be announced. Some clients read only one from a datagram. */
  readonly #due = new Set<string>()
  readonly #timers: NodeJS.Timeout[]
  #hasJoined = false

  constructor(port: number) {
    this.#port = port
    this.#socket.on('error', () => {}).on('message', (data, from) => this.#onMessage(data.toString(), from.address))
    this.#socket.bind(GROUP_PORT)
    this.#timers = [
      setInterval(() => this.#sendNext(), SEND_EVERY_MS),
      setInterval(() => {
        for (const infoHash of this.#sought.keys()) this.#due.add(infoHash)
      }, ANNOUNCE_EVERY_MS),
    ]
  }

  /** Starts announcing a torrent. Gives the function that stops that. */
  add(sought: Sought): () => void {
    const { infoHash } = sought
    this.#sought.set(infoHash, sought)
    this.#due.add(infoHash)
    return () => {
      if (this.#sought.get(infoHash) !== sought) return
      this.#sought.delete(infoHash)
      this.#due.delete(infoHash)
    }
  }

  close(): void {
    for (const timer of this.#timers) clearInterval(timer)
    this.#socket.close()
  }

  #sendNext(): void {
    const due = [...this.#due]
    const infoHash = due.find((one) => this.#sought.get(one)?.isStarved()) ?? due[0]
    if (!infoHash || !this.#join()) return
    this.#due.delete(infoHash)
    const headers = `Host: ${GROUP}:${GROUP_PORT}\r\nPort: ${this.#port}\r\nInfohash: ${infoHash}\r\ncookie: ${this.#cookie}`
    this.#socket.send(`BT-SEARCH * HTTP/1.1\r\n${headers}\r\n\r\n\r\n`, GROUP_PORT, GROUP, () => {})
  }

  /** Joins the multicast group. False while there is no local network. */
  #join(): boolean {
    try {
      if (!this.#hasJoined) this.#socket.addMembership(GROUP)
      this.#hasJoined = true
    } catch {}
    return this.#hasJoined
  }

  #onMessage(text: string, host: string): void {
    if (!text.startsWith('BT-SEARCH * HTTP/1.1') || text.includes(`cookie: ${this.#cookie}`)) return
    const port = Number(/^port: *(\d+)/im.exec(text)?.[1])
    if (!isConnectable({ host, port })) return
    for (const [, infoHash = ''] of text.matchAll(/^infohash: *([\da-f]{40})/gim))
      this.#sought.get(infoHash.toLowerCase())?.onPeer(host, port, 'lsd')
  }
}
