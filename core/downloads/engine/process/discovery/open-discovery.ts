import type { NetworkOptions } from '../../protocol'
import type { OpenNetwork } from '../network/open-network'
import { Announcer } from './announcer'
import { DhtSearch } from './dht'
import type { Discovery, PeerSearch, Sought } from './discovery'
import { LocalSearch } from './local-search'
import { TrackerSearch } from './tracker-search'

/** Discovery must be closed before the network, which its last announces need. */
export function openDiscovery(network: OpenNetwork, options: NetworkOptions, peerId: Uint8Array): Discovery {
  const announcer = new Announcer(network, peerId)
  const dht = options.dht && network.datagrams ? new DhtSearch(network.datagrams, network.port, options) : null
  const local = options.lsd && network.isDirect && network.port > 0 ? new LocalSearch(network.port) : null
  const searches = new Set<PeerSearch>()
  let closing: Promise<unknown> | undefined

  function search(sought: Sought): PeerSearch {
    const trackers = new TrackerSearch(sought, announcer)
    const removers = sought.isPrivate ? [] : [dht?.add(sought), local?.add(sought)]
    let stopping: Promise<void> | undefined
    const started: PeerSearch = {
      trackers: () => trackers.trackers(),
      get problem() {
        return trackers.problem
      },
      announceNow() {
        trackers.announceNow()
        dht?.announceNow(sought.infoHash)
      },
      completed: () => trackers.completed(),
      stop() {
        for (const remove of removers) remove?.()
        stopping ??= trackers.stop().then(() => void searches.delete(started))
        return stopping
      },
    }
    searches.add(started)
    return started
  }

  return {
    search,
    dhtPort: dht?.port ?? null,
    addDhtNode: (host, port) => dht?.addNode({ host, port }),
    async close() {
      closing ??= Promise.all([...[...searches].map((one) => one.stop()), dht?.close(), local?.close()])
      await closing
    },
  }
}
