import type { Torrent } from 'webtorrent'
import { messageOf } from '../../../shared/errors'

// This file reaches into WebTorrent, which has no options for these things. Its version is pinned.

const NETWORK_TROUBLE = /fetch failed|request to|ECONN|ENOTFOUND|EAI_AGAIN|timed out|aborted|Non-200|Error decoding/i

export interface TrackerStatus {
  status: string
  /** The tracker answered, and its answer was no. */
  refused: boolean
}

export interface Amounts {
  uploaded: number
  downloaded: number
  left: number
}

/** WebTorrent would announce a private torrent on the local network, and swap DHT nodes with its peers. */
export function keepPrivate(torrent: Torrent): void {
  const { client } = torrent
  for (const name of ['_startDiscovery', '_onWire', '_onWireWithMetadata'] as const) {
    const original = torrent[name].bind(torrent)
    torrent[name] = (...args) => {
      const { dht, lsd } = client
      if (torrent.private) Object.assign(client, { dht: false, lsd: false })
      try {
        original(...args)
      } finally {
        Object.assign(client, { dht, lsd })
      }
    }
  }
}

/** Makes every announce carry `amounts`, the last one too, and notes what each tracker says. */
export function superviseTrackers(torrent: Torrent, amounts: () => Amounts): Map<string, TrackerStatus> {
  const statuses = new Map<string, TrackerStatus>()
  const startDiscovery = torrent._startDiscovery.bind(torrent)

  torrent._startDiscovery = () => {
    if (torrent.discovery || torrent.destroyed) return
    startDiscovery()

    const tracker = (torrent as Torrent).discovery?.tracker
    if (!tracker) return
    tracker._getAnnounceOpts = amounts
    // Otherwise a finished torrent counts as one more download at every start.
    const complete = tracker.complete.bind(tracker)
    tracker.complete = () => void (amounts().downloaded > 0 && complete())
    for (const one of tracker._trackers) {
      statuses.set(one.announceUrl, { status: 'Contacting', refused: false })
      const emit = (event: string, ...details: unknown[]): boolean => {
        const message = event === 'warning' ? messageOf(details[0]) : ''
        if (event === 'update') statuses.set(one.announceUrl, { status: 'Working', refused: false })
        else if (message) statuses.set(one.announceUrl, { status: message, refused: !NETWORK_TROUBLE.test(message) })
        return tracker.emit(event, ...details)
      }
      one.client = Object.create(tracker, { emit: { value: emit } })
    }
  }
  return statuses
}
