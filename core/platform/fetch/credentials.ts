import { unescape as percentDecode } from 'node:querystring'
import { type Access, accessSchema } from '../../../shared/model/feed'

/** The address that the user gave, on whose behalf a request is made. */
export interface Site {
  url: string
  access: Access
}

export function anonymousSite(url: string): Site {
  return { url, access: accessSchema.parse({}) }
}

export function sharesOrigin(home: URL, target: URL): boolean {
  const isUpgrade = home.protocol === 'http:' && target.protocol === 'https:' && target.host === home.host
  return home.protocol !== 'file:' && (isUpgrade || target.origin === home.origin)
}

function isTrusted(home: URL, access: Access, target: URL): boolean {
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
export function credentialsFor({ url, access }: Site, target: URL): Record<string, string> {
  const home = new URL(url)
  if (!isTrusted(home, access, target)) return authInAddress(target)
  return {
    ...authInAddress(home),
    ...authInAddress(target),
    ...basicAuth(access.username, access.password),
    ...(access.cookie && { cookie: access.cookie.replace(/^\s*cookie:\s*/i, '') }),
    ...Object.fromEntries(Object.entries(access.headers).map(([name, value]) => [name.toLowerCase(), value])),
  }
}

export function hasCredentials(site: Site): boolean {
  return Object.keys(credentialsFor(site, new URL(site.url))).length > 0
}
