import { gunzipSync } from 'node:zlib'
import bencode from 'bencode'
import { WeirError } from '../../../../../shared/util/errors'
import { MIB } from '../../../../../shared/util/units'
import type { HttpAnswer, Network, Reach } from '../network/network'
import { type Announce, type TrackerAnswer, TrackerFailure, TrackerRefusal, wordsOf } from './announce'
import { startsWithDictionary } from './bencoded'
import { listedPeers } from './peer-lists'

const MAX_ANSWER_BYTES = MIB
const MAX_TRACKER_ID_BYTES = 256
const TOO_LARGE = 'the answer is too large'

function escaped(bytes: Uint8Array): string {
  return Buffer.from(bytes)
    .toString('latin1')
    .replace(/[^\w.~-]/g, (byte) => `%${Buffer.from(byte, 'latin1').toString('hex').toUpperCase()}`)
}

/** The tracker's own query stays as it is written, since it often holds the passkey. */
function announceUrl(tracker: URL, announce: Announce): string {
  const { event, trackerId } = announce
  const parameters = {
    info_hash: escaped(Buffer.from(announce.infoHash, 'hex')),
    peer_id: escaped(announce.peerId),
    port: announce.port,
    uploaded: announce.uploaded,
    downloaded: announce.downloaded,
    left: announce.left,
    key: announce.key.toString('hex').toUpperCase(),
    ...(event && { event }),
    numwant: announce.wantedPeers,
    compact: 1,
    no_peer_id: 1,
    supportcrypto: 1,
    ...(trackerId && { trackerid: escaped(trackerId) }),
  }
  const url = new URL(tracker)
  const own = url.search.replace(/^\?|&$/g, '')
  url.search = [...(own ? [own] : []), ...Object.entries(parameters).map((pair) => pair.join('='))].join('&')
  return url.href
}

async function readBody({ body }: HttpAnswer): Promise<Buffer> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of body) {
    size += chunk.length
    if (size > MAX_ANSWER_BYTES) throw new WeirError(TOO_LARGE)
    chunks.push(chunk)
  }
  const data = Buffer.concat(chunks)
  // Gzip is recognised by its first bytes, since some trackers compress without saying so.
  if (data[0] !== 0x1f || data[1] !== 0x8b) return data
  try {
    return gunzipSync(data, { maxOutputLength: MAX_ANSWER_BYTES })
  } catch (error) {
    throw error instanceof RangeError ? new WeirError(TOO_LARGE) : error
  }
}

function decode(body: Buffer): Record<string, unknown> | null {
  // Trackers written in PHP often send a byte order mark or a blank line first.
  const data = body.subarray(/^(?:\xef\xbb\xbf)?\s*/.exec(body.toString('latin1', 0, 64))?.[0].length)
  try {
    return startsWithDictionary(data) ? (bencode.decode(data) as Record<string, unknown>) : null
  } catch {
    return null
  }
}

function positive(value: unknown): number | undefined {
  const number = Number(value instanceof Uint8Array ? wordsOf(value) : value)
  return number > 0 ? number : undefined
}

export async function announceOverHttp(
  network: Network,
  tracker: URL,
  announce: Announce,
  reach: Reach,
): Promise<TrackerAnswer> {
  const answer = await network.get(announceUrl(tracker, announce), { 'Accept-Encoding': 'gzip' }, reach)
  const fields = decode(await readBody(answer))
  const retryAfter = positive(answer.headers['retry-after'])
  const { 'failure reason': reason, 'warning message': warning, 'tracker id': id } = fields ?? {}
  if (reason instanceof Uint8Array) {
    // `retry in` counts minutes (BEP 31).
    const retryIn = positive(60 * (positive(fields?.['retry in']) ?? 0))
    throw new TrackerRefusal(wordsOf(reason) || 'no reason', retryIn ?? retryAfter)
  }
  if (answer.status !== 200) throw new TrackerFailure(`the server answered ${answer.status}`, retryAfter)
  if (!fields) throw new TrackerFailure('the answer is not a tracker’s')
  return {
    peers: [...listedPeers(fields.peers, 4), ...listedPeers(fields.peers6, 6)],
    interval: positive(fields.interval),
    minInterval: positive(fields['min interval']),
    warning: warning instanceof Uint8Array ? wordsOf(warning) : undefined,
    trackerId: id instanceof Uint8Array && id.length > 0 && id.length <= MAX_TRACKER_ID_BYTES ? id : undefined,
  }
}
