import { networkInterfaces } from 'node:os'
import { type Access, accessSchema } from '../../../shared/model/feed'
import { parseProxy } from '../../../shared/util/proxy'
import type { QtSettings } from './ini'

/** By the numbers that older versions wrote. */
const PROXY_TYPES = ['NONE', 'HTTP', 'SOCKS5', 'HTTP_PW', 'SOCKS5_PW', 'SOCKS4']

function proxyField(conf: QtSettings, name: string): string {
  return conf.text(`Network/Proxy/${name}`, `Preferences/Connection/Proxy/${name}`)
}

function proxyType(conf: QtSettings): string | null {
  const written = conf.text('Network/Proxy/Type', 'Preferences/Connection/ProxyType').toUpperCase()
  return /^(|NONE|0|-1)$/.test(written) ? null : (PROXY_TYPES[Number(written)] ?? written)
}

/** The proxy as an address. Null if it is of no kind in `schemes`, or does not read. */
function proxyAddress(conf: QtSettings, schemes: Record<string, string>): string | null {
  const type = proxyType(conf) ?? ''
  const scheme = schemes[type.replace(/_PW$/, '')]
  const host = proxyField(conf, 'IP').replace(/^[\da-f]*:[\da-f:.]+$/i, '[$&]')
  const signsIn = type.endsWith('_PW') || conf.flag('Network/Proxy/AuthEnabled')
  const login = ['Username', 'Password'].map((name) => encodeURIComponent(proxyField(conf, name))).join(':')
  const url = `${scheme}://${signsIn ? `${login}@` : ''}${host}:${proxyField(conf, 'Port') || 8080}`
  return scheme && URL.canParse(url) ? url : null
}

/** An interface or proxy that the torrents' traffic was restricted to. `value` is null if Weir cannot do the same. */
export interface Restriction {
  words: string
  key: 'networkInterface' | 'torrentProxy'
  value: string | null
}

function interfaceOf(conf: QtSettings): Restriction[] {
  const setting = (name: string): string => conf.text(`BitTorrent/Session/${name}`, `Preferences/Connection/${name}`)
  const [name, address] = [setting('InterfaceName') || setting('Interface'), setting('InterfaceAddress')]
  if (name) return [{ words: `the network interface ${name}`, key: 'networkInterface', value: name }]
  if (!address || address === '0.0.0.0' || address === '::') return []
  const holder = Object.entries(networkInterfaces()).find(([, all]) => all?.some((one) => one.address === address))
  return [{ words: `the address ${address}`, key: 'networkInterface', value: holder?.[0] ?? null }]
}

/** Describes the first restriction on the torrents' traffic that the built-in engine cannot apply. */
export function lostRestrictionOf(conf: QtSettings): string | undefined {
  return restrictionsOf(conf).find(({ value }) => value === null)?.words
}

export function restrictionsOf(conf: QtSettings): Restriction[] {
  const type = proxyType(conf)
  if (!type || conf.flag('Network/Proxy/Profiles/BitTorrent') === false) return interfaceOf(conf)
  const address = proxyAddress(conf, { SOCKS5: 'socks5' })
  const value = address && parseProxy(address) ? address : null
  return [...interfaceOf(conf), { words: `a proxy (${type.replace(/_PW$/, '')})`, key: 'torrentProxy', value }]
}

/** The proxy that feeds were fetched through: blank for none, null for one that Weir cannot use. */
export function feedProxyOf(conf: QtSettings): string | null {
  const type = proxyType(conf)
  const hasProfiles = ['BitTorrent', 'RSS', 'Misc'].some((name) => conf.text(`Network/Proxy/Profiles/${name}`))
  const isForFeeds = hasProfiles
    ? conf.flag('Network/Proxy/Profiles/RSS')
    : !conf.flag('Network/Proxy/OnlyForTorrents', 'Preferences/Connection/ProxyOnlyForTorrents')
  return type && isForFeeds ? proxyAddress(conf, { HTTP: 'http', SOCKS5: 'socks5h' }) : ''
}

function isSentTo(attributes: Map<string, string>, { hostname, pathname, protocol }: URL): boolean {
  const domain = attributes.get('domain')?.toLowerCase() ?? ''
  const isHost = domain.startsWith('.') ? `.${hostname}`.endsWith(domain) : hostname === domain
  const isExpired = Date.parse(attributes.get('expires')?.replaceAll('-', ' ') ?? '') < Date.now()
  const isInPath = `${pathname}/`.startsWith((attributes.get('path') ?? '').replace(/\/?$/, '/'))
  return isHost && isInPath && !isExpired && (protocol === 'https:' || !attributes.has('secure'))
}

/** Gives the Cookie header that qBittorrent sent to an address. */
export function cookieJarOf(conf: QtSettings): (url: string) => Access['cookie'] {
  const cookies = conf.list('Network/Cookies').map((raw) => {
    const [pair = '', ...rest] = raw.split(';').map((part) => part.trim())
    const attributes = rest
      .map((part) => part.split('='))
      .map(([name = '', value = '']) => [name.toLowerCase(), value] as const)
    return { pair, attributes: new Map(attributes) }
  })
  const usable = cookies.filter(({ pair }) => accessSchema.shape.cookie.safeParse(pair).success)
  return (url) =>
    usable
      .flatMap(({ pair, attributes }) => (URL.canParse(url) && isSentTo(attributes, new URL(url)) ? pair : []))
      .join('; ')
}
