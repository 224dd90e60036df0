import { isIP } from 'node:net'
import ipaddr from 'ipaddr.js'
import { type Family, plainAddress } from '../network/exit'
import type { PeerAddress } from './announce'

/** The most peers read from one answer: ten times what Weir asks for. */
const MAX_PEERS = 2000
const HOST_NAME = /^(?=.{1,253}$)[\w-]+(?:\.[\w-]+)*\.?$/
const NO_PEER_RANGES = new Set(['unspecified', 'broadcast', 'multicast'])

/** Addresses and ports packed end to end (BEP 23, BEP 7). Bytes left over are ignored. */
export function compactPeers(packed: Uint8Array, family: Family): PeerAddress[] {
  const size = family === 4 ? 6 : 18
  return Array.from({ length: Math.min(Math.floor(packed.length / size), MAX_PEERS) }, (_, index) => {
    const entry = Buffer.from(packed.subarray(index * size, (index + 1) * size))
    return { host: ipaddr.fromByteArray([...entry.subarray(0, -2)]).toString(), port: entry.readUInt16BE(size - 2) }
  })
}

function textOf(value: unknown): string {
  return value instanceof Uint8Array ? Buffer.from(value).toString() : typeof value === 'number' ? String(value) : ''
}

/** `peers` or `peers6`, packed or as a list of dictionaries (BEP 3). */
export function listedPeers(list: unknown, family: Family): PeerAddress[] {
  if (list instanceof Uint8Array) return compactPeers(list, family)
  if (!Array.isArray(list)) return []
  return list.slice(0, MAX_PEERS).flatMap((entry) => {
    if (entry instanceof Uint8Array) return compactPeers(entry, entry.length === 18 ? 6 : 4).slice(0, 1)
    return { host: textOf(entry?.ip).replace(/^\[|\]$/g, ''), port: Number(textOf(entry?.port)) }
  })
}

export function isConnectable({ host, port }: PeerAddress): boolean {
  if (!Number.isInteger(port) || port < 1 || port > 65_535) return false
  return isIP(host) && ipaddr.isValid(host) ? !NO_PEER_RANGES.has(ipaddr.process(host).range()) : HOST_NAME.test(host)
}

/** Each peer that can be connected to, once. */
export function usablePeers(peers: PeerAddress[]): PeerAddress[] {
  const plain = peers.filter(isConnectable).map(({ host, port }) => ({ host: plainAddress(host), port }))
  return [...new Map(plain.map((peer) => [`${peer.host} ${peer.port}`, peer])).values()]
}
