import { lookup } from 'node:dns/promises'
import { BlockList, isIP, isIPv4 } from 'node:net'
import ipaddr from 'ipaddr.js'
import { WeirError } from '../../../../../shared/util/errors'
import { MINUTE } from '../../../../../shared/util/units'
import { isPrivateName, privateAddressError } from '../../../../platform/fetch/addresses'
import type { Binding } from '../../protocol'
import { lookUpFrom } from './bound-lookup'

const REMEMBER_NAMES_MS = MINUTE

export type Family = 4 | 6

/** Which addresses may be sent to, and from which address: any, or only those behind the chosen interface. */
export class Exit {
  readonly binding: Binding | null
  readonly #reached = { 4: new BlockList(), 6: new BlockList() }
  /** Lookups are shared, since the system has only a few threads for them and a dead name holds one for seconds. */
  readonly #names = new Map<string, Promise<string[]>>()

  constructor(binding: Binding | null) {
    this.binding = binding
    for (const { address, reaches } of binding?.addresses ?? []) {
      const family = familyOf(address)
      for (const [first, last] of reaches) this.#reached[family].addRange(first, last, `ipv${family}`)
    }
  }

  /** The address to listen on and send from. Null if the interface has none of that family. */
  localAddress(family: Family): string | null {
    if (!this.binding) return family === 4 ? '0.0.0.0' : '::'
    return this.binding.addresses.find(({ address }) => familyOf(address) === family)?.address ?? null
  }

  allows(address: string): boolean {
    const family = familyOf(address)
    return !this.binding || this.#reached[family].check(address, `ipv${family}`)
  }

  /** The host's addresses that may be used, IPv4 first. Rejects if there is none. */
  async resolve(host: string, publicOnly: boolean): Promise<[string, ...string[]]> {
    if (publicOnly && isPrivateName(host)) throw privateAddressError(host)
    const found = (isIP(host) ? [host] : await this.#lookUp(host)).map(plainAddress)
    if (publicOnly && found.some(isPrivateName)) throw privateAddressError(host)
    const [first, ...others] = found.filter((one) => this.allows(one)).sort((a, b) => familyOf(a) - familyOf(b))
    if (!first) throw new WeirError(`${host} is not reached through ${this.binding?.name}`)
    return [first, ...others]
  }

  #lookUp(name: string): Promise<string[]> {
    const known = this.#names.get(name)
    if (known) return known
    const found = this.binding
      ? lookUpFrom(this.binding, name, (server) => this.allows(server))
      : lookup(name, { all: true }).then((all) => all.map(({ address }) => address))
    this.#names.set(name, found)
    const forget = (): boolean => this.#names.delete(name)
    found.then(() => setTimeout(forget, REMEMBER_NAMES_MS).unref(), forget)
    return found
  }
}

export function familyOf(address: string): Family {
  return isIPv4(address) ? 4 : 6
}

/** An IPv4 address that is written in its IPv6 form is routed as IPv4, so it must be judged as that. */
export function plainAddress(address: string): string {
  return address.includes(':') && ipaddr.isValid(address) ? ipaddr.process(address).toString() : address
}

/** A URL's host as a name or an address, without the brackets of IPv6. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '')
}
