import { networkInterfaces } from 'node:os'
import { familyOf } from '../process/network/exit'
import type { Binding, BoundAddress } from '../protocol'
import { addressCount, joined, type Range, rangesBetween, toAddress } from './address-ranges'
import { linuxRouting } from './linux-routing'
import { probedRouting, type Routing } from './routing'

/** Routes that cover one in this many of all addresses lead to the internet: no private network is that large. */
const INTERNET_SHARE = 16n

interface Survey extends BoundAddress {
  /** The interface that carries most of the internet from this address, if one does. */
  internetBy: string | undefined
}

/** The interface's first address of each family. A link-local IPv6 one reaches no peer. */
function addressesOf(name: string): string[] {
  const all = new Map(Object.entries(networkInterfaces())).get(name) ?? []
  const usable = all.filter(({ scopeid }) => !scopeid).map(({ address }) => address)
  return [4, 6].flatMap((family) => usable.find((address) => familyOf(address) === family) ?? [])
}

function sizeOf(ranges: Range[]): bigint {
  return ranges.reduce((sum, [first, last]) => sum + last - first + 1n, 0n)
}

/** Binding a socket to an address does not choose its route, so the system is asked about every range of destinations. */
async function survey(routing: Routing, name: string, address: string): Promise<Survey> {
  const family = familyOf(address)
  const ranges = rangesBetween(await routing.prefixes(family), family)
  const middles = ranges.map(([first, last]) => toAddress((first + last) / 2n, family))
  const interfaces = await routing.interfacesTo(middles, address)
  const rangesBy = (one: string): Range[] => ranges.filter((_, index) => interfaces[index] === one)
  const [widest] = [...new Set(interfaces)]
    .flatMap((one) => (one ? { name: one, size: sizeOf(rangesBy(one)) } : []))
    .sort((a, b) => (a.size > b.size ? -1 : 1))
  return {
    address,
    reaches: joined(rangesBy(name)).map(([first, last]) => [toAddress(first, family), toAddress(last, family)]),
    internetBy: widest && widest.size > addressCount(family) / INTERNET_SHARE ? widest.name : undefined,
  }
}

/** How the engine can be held to the interface, or a sentence that says why it cannot. */
export async function findBinding(name: string): Promise<Binding | string> {
  const surveyOf = (address: string): Promise<Survey> =>
    process.platform === 'linux'
      ? survey(linuxRouting, name, address).catch(() => survey(probedRouting, name, address))
      : survey(probedRouting, name, address)
  const addresses = addressesOf(name)
  const surveys = await Promise.all(addresses.map(surveyOf))
  // An interface that goes takes its routes with it, which must not be reported as a fault of the routes.
  if (addresses.length === 0 || addressesOf(name).length === 0)
    return `The network interface ${name} is not connected. Transfers resume when it is`

  const astray = surveys.filter(({ internetBy }) => internetBy && internetBy !== name)
  if (astray[0] && !surveys.some(({ internetBy }) => internetBy === name))
    return `Traffic from ${astray[0].address} would leave by ${astray[0].internetBy}, not by the network interface ${name}. Transfers resume when it is routed through ${name}`
  const kept = surveys.filter((one) => !astray.includes(one))
  return { name, addresses: kept.map(({ address, reaches }) => ({ address, reaches })) }
}
