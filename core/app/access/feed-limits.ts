import { isDeepStrictEqual } from 'node:util'
import { WHERE_TO_CHANGE } from '../../../shared/api/browser-access'
import type { FeedDraft } from '../../../shared/model/feed'
import { InputError } from '../../../shared/util/errors'
import { isWebLink } from '../../../shared/util/magnet'
import { MASK } from '../../../shared/util/secrets'
import { readAddress } from '../../articles/address'
import { isLoopbackName } from '../../platform/fetch/addresses'
import { sharesOrigin } from '../../platform/fetch/credentials'
import type { Needs } from './guard'
import { addressesOf } from './masker'

/** Such a header tells a shared server to pass the request on to another site. */
const ROUTING_HEADER = /host|forward|url/i

/** Without a token, the feeds that Weir publishes are open to this machine, and their links hold passkeys. */
export function isPublishedHere({ services }: Needs, address: string): boolean {
  const url = URL.parse(address)
  if (url?.protocol !== 'http:' || Number(url.port || 80) !== services.publisher.openPort) return false
  // Every site has port 80. Elsewhere the port is enough, whatever the name.
  return url.port !== '' || isLoopbackName(url.hostname)
}

/** Throws unless a browser may name this address. */
export function checkAddress(needs: Needs, typed: string): void {
  if (typed.includes(MASK)) throw new InputError('Part of this address is hidden here. To change it, type it in full')
  // Two slashes may start a path or an address, and which it is would tell whether the file exists.
  if (/^(?:(?:feed|rss):\/\/)?[\\/]/i.test(typed.trim()) || !isWebLink(readAddress(typed)))
    throw new InputError(`A local file can be named only ${WHERE_TO_CHANGE}`)
  if (isPublishedHere(needs, readAddress(typed)))
    throw new InputError('A browser cannot have Weir fetch from the port on which it publishes')
}

/** Throws if the stored login would go anywhere new. */
function checkLoginStays(before: FeedDraft, after: FeedDraft): void {
  const isAtHome = (address: string): boolean => sharesOrigin(new URL(before.url), new URL(readAddress(address)))
  const known = new Set([...addressesOf(before), before.searchUrl])
  const goesElsewhere =
    [...addressesOf(after), after.searchUrl].some((address) => address && !known.has(address) && !isAtHome(address)) ||
    (after.url !== before.url && after.url !== '' && !isAtHome(after.url)) ||
    after.access.trustedHosts.some((host) => !before.access.trustedHosts.includes(host)) ||
    Object.entries(after.access.headers).some(
      ([name, value]) => ROUTING_HEADER.test(name) && value !== before.access.headers[name],
    )
  if (goesElsewhere)
    throw new InputError('A browser cannot send the stored login to a new address. Type the login again, or clear it')
}

/** A pattern can copy any text out of a page, and a member's page holds their passkey. */
function checkListingsStay(before: FeedDraft, after: FeedDraft, keepsLogin: boolean): void {
  if (before.source.kind !== 'page' || after.source.kind !== 'page') return
  if (after.url === before.url && isDeepStrictEqual(before.source.listings, after.source.listings)) return
  if (keepsLogin)
    throw new InputError(
      `To change how a page with a stored login is read, type the login again, or do it ${WHERE_TO_CHANGE}`,
    )
}

/** `keepsLogin` says that `after` holds some of the stored login, which the browser has not typed itself. */
export function checkSecretsStay(before: FeedDraft, after: FeedDraft, keepsLogin: boolean): void {
  if (keepsLogin && before.source.kind !== 'filtered') checkLoginStays(before, after)
  checkListingsStay(before, after, keepsLogin)
}
