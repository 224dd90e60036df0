import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { pathToFileURL } from 'node:url'
import { InputError } from '../../shared/util/errors'
import { maskSecrets } from '../../shared/util/secrets'
import { isPrivateName } from '../platform/fetch/addresses'
import { expandHome } from '../platform/paths'

/** What people type or paste, as a URL: a full one, `feed://`, one without a scheme, or a file's path. */
export function readAddress(typed: string): string {
  const text = expandHome(typed.trim().replace(/^feed:(?=https?:)|^(?:feed|rss):\/\//i, ''))
  if (isAbsolute(text) && (!text.startsWith('//') || existsSync(text))) return pathToFileURL(text).href

  const hasScheme = /^[a-z][\w+.-]*:(?!\d+(\/|$|\?))/i.test(text)
  const address = hasScheme ? text : `http://${text.replace(/^\/\//, '')}`
  const url = URL.canParse(address) ? new URL(address) : null
  if (!url || !['http:', 'https:', 'file:'].includes(url.protocol)) {
    throw new InputError(`“${maskSecrets(typed)}” is not a web address or the path of a file`)
  }
  // The scheme defaults to https, to protect passkeys. Local servers seldom have a certificate, so they get http.
  const isAtHome = isPrivateName(url.hostname) || !url.hostname.includes('.') || /\.(local|lan)$/.test(url.hostname)
  if (!hasScheme && !isAtHome && url.port === '') url.protocol = 'https:'
  url.hash = ''
  return url.href
}

/** Equal for two spellings of one address. */
export function addressKey(url: string): string {
  return url.replace(/^https:/, 'http:').replace(/\/$/, '')
}

/** A name for a feed that has no title, which gives no passkey away. */
export function nameFromAddress(url: string): string {
  const { host, pathname } = new URL(url)
  return host || (pathname.split('/').at(-1) ?? '')
}

/** Stands in for the address of a feed that Weir makes itself. */
export function madeAddress(key: string): string {
  return `weir:made/${key}`
}
