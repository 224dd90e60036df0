import ipaddr from 'ipaddr.js'
import type { Family } from '../process/network/exit'

export type Range = [first: bigint, last: bigint]

/** Blocks that systems treat specially without listing a route for them, and the halves that VPNs like to claim. */
const ALWAYS_APART = {
  4: ['0.0.0.0/8', '127.0.0.0/8', '128.0.0.0/1', '224.0.0.0/4', '240.0.0.0/4'],
  6: ['::/8', '2000::/3', '8000::/1', 'fe80::/10', 'ff00::/8'],
}

function bitsOf(family: Family): number {
  return family === 4 ? 32 : 128
}

export function addressCount(family: Family): bigint {
  return 1n << BigInt(bitsOf(family))
}

export function toNumber(address: string): bigint {
  return BigInt(`0x${Buffer.from(ipaddr.parse(address).toByteArray()).toString('hex')}`)
}

export function toAddress(number: bigint, family: Family): string {
  const hex = number.toString(16).padStart(bitsOf(family) / 4, '0')
  return ipaddr.fromByteArray([...Buffer.from(hex, 'hex')]).toString()
}

/** Cuts all addresses of the family into ranges that no prefix, such as `10.0.0.0/8`, begins or ends inside. */
export function rangesBetween(prefixes: string[], family: Family): Range[] {
  const cuts = new Set([0n, addressCount(family)])
  for (const prefix of [...ALWAYS_APART[family], ...prefixes]) {
    const [address = '', length = bitsOf(family)] = prefix.split('/')
    const size = addressCount(family) >> BigInt(length)
    const first = (toNumber(address) / size) * size
    cuts.add(first).add(first + size)
  }
  const sorted = [...cuts].sort((a, b) => (a < b ? -1 : 1))
  return sorted.slice(1).map((end, index) => [sorted[index] ?? 0n, end - 1n])
}

/** Joins neighbours among ranges that are in order. */
export function joined(ranges: Range[]): Range[] {
  const result: Range[] = []
  for (const [first, last] of ranges) {
    const previous = result.at(-1)
    if (previous?.[1] === first - 1n) previous[1] = last
    else result.push([first, last])
  }
  return result
}
