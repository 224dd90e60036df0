import { WeirError } from '../../../../../shared/util/errors'
import type { Amounts } from './discovery'

export type AnnounceEvent = 'started' | 'completed' | 'stopped' | null

/** What a tracker is told, over HTTP or UDP. */
export interface Announce extends Amounts {
  infoHash: string
  peerId: Uint8Array
  port: number
  event: AnnounceEvent
  /** Four bytes by which the tracker knows this client when its address changes. */
  key: Buffer
  trackerId: Uint8Array | null
  wantedPeers: number
}

export interface PeerAddress {
  host: string
  port: number
}

/** Times are in seconds, as the tracker gave them. */
export interface TrackerAnswer {
  peers: PeerAddress[]
  interval?: number
  minInterval?: number
  warning?: string
  trackerId?: Uint8Array
}

/** The tracker answered, but did not accept the announce. */
export class TrackerFailure extends WeirError {
  constructor(
    message: string,
    /** The seconds that it asked to be left alone for. */
    readonly retryAfter?: number,
  ) {
    super(message)
  }
}

/** A failure whose message is the tracker's own words. */
export class TrackerRefusal extends TrackerFailure {}

const MAX_WORDS_LENGTH = 300

/** A tracker's words as one line of text. */
export function wordsOf(bytes: Uint8Array): string {
  const text = Buffer.from(bytes).toString('utf8', 0, 4 * MAX_WORDS_LENGTH)
  const line = text.replace(/[\p{Cc}\s\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim()
  return line.length > MAX_WORDS_LENGTH ? `${line.slice(0, MAX_WORDS_LENGTH).replace(/\S*$/, '')}…` : line
}
