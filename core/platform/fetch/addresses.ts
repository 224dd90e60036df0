import { lookup } from 'node:dns'
import { lookup as lookupName } from 'node:dns/promises'
import type { LookupFunction } from 'node:net'
import ipaddr from 'ipaddr.js'
import { WeirError } from '../../../shared/util/errors'

export function privateAddressError(host: string): WeirError {
  return new WeirError(`a feed on a public host may not lead to the private address ${host}`)
}

/** Judged by the name alone: `localhost`, or a loopback, LAN or otherwise reserved address. */
export function isPrivateName(hostname: string): boolean {
  const host = hostname.replace(/^\[|\]$|\.$/g, '')
  return ipaddr.isValid(host) ? ipaddr.process(host).range() !== 'unicast' : /(^|\.)localhost$/i.test(host)
}

/** Every address must be private, so that a public site cannot earn trust by listing one. */
export async function resolvesToPrivate(hostname: string): Promise<boolean> {
  if (isPrivateName(hostname)) return true
  const addresses = await lookupName(hostname, { all: true }).catch(() => [])
  return addresses.length > 0 && addresses.every(({ address }) => isPrivateName(address))
}

/** Checks the very addresses that are connected to, so a name cannot change its answer after the check. */
export const lookupPublic: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, options, (error, found, family) => {
    const addresses = error ? [] : typeof found === 'string' ? [found] : found.map(({ address }) => address)
    callback(addresses.some(isPrivateName) ? privateAddressError(hostname) : error, found, family)
  })
}

export function isLoopbackName(hostname: string): boolean {
  const host = hostname.replace(/^\[|\]$/g, '')
  return ipaddr.isValid(host) ? ipaddr.process(host).range() === 'loopback' : host.toLowerCase() === 'localhost'
}
