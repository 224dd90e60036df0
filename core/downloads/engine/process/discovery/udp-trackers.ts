import { randomInt } from 'node:crypto'
import { WeirError } from '../../../../../shared/util/errors'
import { MINUTE, SECOND } from '../../../../../shared/util/units'
import { withDeadline } from '../../../../platform/abortable'
import { familyOf, hostOf } from '../network/exit'
import type { Reach } from '../network/network'
import type { Datagrams } from '../network/open-network'
import { type Announce, type TrackerAnswer, TrackerRefusal, wordsOf } from './announce'
import { compactPeers } from './peer-lists'

const PROTOCOL_ID = Buffer.from('0000041727101980', 'hex')
const CONNECT = { action: 0, answerBytes: 16 }
const ANNOUNCE = { action: 1, answerBytes: 20 }
const ERROR_ACTION = 3
const EVENTS = { completed: 1, started: 2, stopped: 3 }
const URL_DATA_OPTION = 2
const CONNECTION_LIFE_MS = MINUTE
const FIRST_RESEND_MS = SECOND
/** How long one of a tracker's addresses is tried, while there is another to try. */
const SHORT_TRY_MS = 4 * SECOND

/** The path and query, which may hold a passkey, in options of at most 255 bytes (BEP 41). */
function urlData({ pathname, search }: URL): Buffer[] {
  const parts = (pathname + search).replace(/^\/$/, '').match(/.{1,255}/g) ?? []
  return parts.flatMap((part) => [Buffer.of(URL_DATA_OPTION, part.length), Buffer.from(part, 'latin1')])
}

function announceBody(tracker: URL, announce: Announce): Buffer {
  const body = Buffer.alloc(82)
  body.write(announce.infoHash, 0, 'hex')
  body.set(announce.peerId, 20)
  body.writeBigUInt64BE(BigInt(announce.downloaded), 40)
  body.writeBigUInt64BE(BigInt(announce.left), 48)
  body.writeBigUInt64BE(BigInt(announce.uploaded), 56)
  body.writeUInt32BE(announce.event ? EVENTS[announce.event] : 0, 64)
  body.set(announce.key, 72)
  body.writeInt32BE(announce.wantedPeers, 76)
  body.writeUInt16BE(announce.port, 80)
  return Buffer.concat([body, ...urlData(tracker)])
}

interface Server {
  address: string
  port: number
}

/** Announces over UDP (BEP 15), for all torrents, which share each tracker's connection id. */
export class UdpTrackers {
  readonly #datagrams: Datagrams
  /** Requests that await an answer, by port and transaction id. Not by address: a tracker may answer from another. */
  readonly #waiting = new Map<string, (answer: Buffer) => void>()
  readonly #connections = new Map<string, { id: Buffer; expiresAt: number }>()

  constructor(datagrams: Datagrams) {
    this.#datagrams = datagrams
    datagrams.onDatagram((data, _address, port) => {
      if (data.length >= 8) this.#waiting.get(`${port} ${data.readUInt32BE(4)}`)?.(data)
    })
  }

  /** Sends again and again until it is answered or the signal aborts. */
  async announce(tracker: URL, announce: Announce, { publicOnly, signal }: Reach): Promise<TrackerAnswer> {
    const port = Number(tracker.port)
    if (!port) throw new WeirError('the address has no port')
    const body = announceBody(tracker, announce)
    const [first, ...others] = await this.#datagrams.resolve(hostOf(tracker), publicOnly)
    const fallback = others.find((other) => familyOf(other) !== familyOf(first)) ?? others[0]
    if (!fallback) return this.#announceTo({ address: first, port }, body, signal)
    return withDeadline(SHORT_TRY_MS, signal, (short) => this.#announceTo({ address: first, port }, body, short)).catch(
      (error) => {
        if (error instanceof TrackerRefusal) throw error
        return this.#announceTo({ address: fallback, port }, body, signal)
      },
    )
  }

  async #announceTo(server: Server, body: Buffer, signal: AbortSignal): Promise<TrackerAnswer> {
    const name = `${server.address} ${server.port}`
    let connection = this.#connections.get(name)
    if (!connection || connection.expiresAt < performance.now()) {
      const answer = await this.#exchange(server, PROTOCOL_ID, CONNECT, Buffer.alloc(0), signal)
      connection = { id: Buffer.from(answer.subarray(8, 16)), expiresAt: performance.now() + CONNECTION_LIFE_MS }
      this.#connections.set(name, connection)
    }
    const answer = await this.#exchange(server, connection.id, ANNOUNCE, body, signal).catch((error) => {
      // The tracker may have restarted, and forgotten the id.
      this.#connections.delete(name)
      throw error
    })
    const interval = answer.readInt32BE(8)
    const peers = compactPeers(answer.subarray(ANNOUNCE.answerBytes), familyOf(server.address))
    return { peers, interval: interval > 0 ? interval : undefined }
  }

  #exchange(server: Server, id: Buffer, kind: typeof CONNECT, body: Buffer, signal: AbortSignal): Promise<Buffer> {
    signal.throwIfAborted()
    const transaction = randomInt(2 ** 32)
    const request = Buffer.concat([id, Buffer.alloc(8), body])
    request.writeUInt32BE(kind.action, 8)
    request.writeUInt32BE(transaction, 12)
    const key = `${server.port} ${transaction}`
    let timer: NodeJS.Timeout
    const send = (wait: number): void => {
      this.#datagrams.send(request, server.address, server.port)
      timer = setTimeout(send, wait, 2 * wait)
    }
    return new Promise<Buffer>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason))
      this.#waiting.set(key, (answer) => {
        const action = answer.readUInt32BE(0)
        if (action === ERROR_ACTION) reject(new TrackerRefusal(wordsOf(answer.subarray(8)) || 'no reason'))
        else if (action === kind.action && answer.length >= kind.answerBytes) resolve(answer)
      })
      send(FIRST_RESEND_MS)
    }).finally(() => {
      clearTimeout(timer)
      this.#waiting.delete(key)
    })
  }
}
