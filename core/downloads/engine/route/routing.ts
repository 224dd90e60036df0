import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { networkInterfaces } from 'node:os'
import { type Family, familyOf } from '../process/network/exit'

/** What the system would do with a packet. Asking sends none. */
export interface Routing {
  /** Every prefix at which the choice of a route can change. */
  prefixes(family: Family): Promise<string[]>
  /** The interface by which a packet from `source` to each destination would leave. Null where it has no route. */
  interfacesTo(destinations: string[], source: string): Promise<(string | null)[]>
}

/** Connecting a UDP socket makes the system choose a route, and the address that it then has shows which. */
async function chosenSource(destination: string): Promise<string | null> {
  const socket = createSocket(`udp${familyOf(destination)}`)
  try {
    socket.connect(9, destination)
    await once(socket, 'connect')
    return socket.address().address
  } catch {
    return null
  } finally {
    socket.close()
  }
}

/** Works on any system, but sees no rule that depends on the source, and knows only the attached networks. */
export const probedRouting: Routing = {
  async prefixes(family) {
    const addresses = Object.values(networkInterfaces()).flatMap((all) => all ?? [])
    return addresses.flatMap(({ address, cidr }) => (cidr && familyOf(address) === family ? cidr : []))
  },
  async interfacesTo(destinations) {
    const named = Object.entries(networkInterfaces())
    const sources = await Promise.all(destinations.map(chosenSource))
    return sources.map((source) => named.find(([, all]) => all?.some(({ address }) => address === source))?.[0] ?? null)
  },
}
