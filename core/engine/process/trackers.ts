import type { Torrent } from 'webtorrent'
import { messageOf } from '../../../shared/errors'

// This file reaches into WebTorrent, which has no options for these things. Its version is pinned.

const NETWORK_TROUBLE = /fetch failed|request to|ECONN|ENOTFOUND|EAI_AGAIN|timed out|aborted|Non-200|Error decoding/i

export interface TrackerStatus {
  status: string
  /** The tracker answered, and its answer was no. */
  refused: boolean
}

/**
 * Keeps a private torrent off local discovery, makes every announce carry `amounts` (the last one too), and notes
 * what each tracker says.
 */
export function superviseTrackers(torrent: Torrent, amounts: () => object): Map<string, TrackerStatus> {
  const statuses = new Map<string, TrackerStatus>()
  const startDiscovery = torrent._startDiscovery.bind(torrent)

  torrent._startDiscovery = () => {
    const { client, discovery: wasStarted } = torrent
    if (wasStarted || torrent.destroyed) return
    const { lsd } = client
    client.lsd = lsd && !torrent.private
    startDiscovery()
    client.lsd = lsd

    const tracker = torrent.discovery?.tracker
    if (!tracker) return
    tracker._getAnnounceOpts = amounts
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
