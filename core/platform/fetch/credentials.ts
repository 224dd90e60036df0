import { unescape as percentDecode } from 'node:querystring'
import { type Access, accessSchema } from '../../../shared/model/feed'

/** The address that the user gave, on whose behalf a request is made. */
export interface Site {
  url: string
  access: Access
  /** Aborts when whoever asked no longer waits, which abandons the request. */
  signal?: AbortSignal
}

export function anonymousSite(url: string): Site {
  return { url, access: accessSchema.parse({}) }
}

export function sharesOrigin(home: URL, target: URL): boolean {
  const isUpgrade = home.protocol === 'http:' && target.protocol === 'https:' && target.host === home.host
  return home.protocol !== 'file:' && (isUpgrade || target.origin === home.origin)
}

/** Whether `target` may be sent the site's secrets. */
export function isTrusted({ url, access }: Site, target: URL): boolean {
  const home = new URL(url)
  if (sharesOrigin(home, target)) return true
  if (home.protocol === 'https:' && target.protocol !== 'https:') return false
  return access.trustedHosts.some((host) => [target.host, target.hostname].includes(host.trim().toLowerCase()))
}

export function basicAuth(username: string, password: string): Record<string, string> {
  if (!username && !password) return {}
  return { authorization: `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` }
}

function authInAddress({ username, password }: URL): Record<string, string> {
  return basicAuth(percentDecode(username), percentDecode(password))
}

/** The secret headers that `target` may be sent. */
export function credentialsFor(site: Site, target: URL): Record<string, string> {
  const { url, access } = site
  if (!isTrusted(site, target)) return authInAddress(target)
  return {
    ...authInAddress(new URL(url)),
    ...authInAddress(target),
    ...basicAuth(access.username, access.password),
    ...(access.cookie && { cookie: access.cookie.replace(/^\s*cookie:\s*/i, '') }),
    ...Object.fromEntries(Object.entries(access.headers).map(([name, value]) => [name.toLowerCase(), value])),
  }
}

export function hasCredentials(site: Site): boolean {
  return Object.keys(credentialsFor(site, new URL(site.url))).length > 0
}
