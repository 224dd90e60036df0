import { isIP } from 'node:net'
import { hostname } from 'node:os'
import type { MiddlewareHandler } from 'hono'

/** Null when the setting is blank. Its path ends in a slash. */
export function readPublicAddress(address: string): URL | null {
  return address ? new URL(address.replace(/\/*$/, '/')) : null
}

/**
 * Refuses requests that a page of another site has caused. Such a site could point a name of its own at this
 * computer, so only the names that it cannot own are answered. It could also post from its own origin.
 */
export function ownOriginsOnly(boundHost: string, address: URL | null): MiddlewareHandler {
  const machine = hostname().toLowerCase()
  const names = ['localhost', machine, `${machine.split('.')[0]}.local`, boundHost.toLowerCase(), address?.hostname]
  return async (c, next) => {
    const url = new URL(c.req.url)
    const name = url.hostname.replace(/^\[|\]$|\.$/g, '')
    if (!isIP(name) && !names.includes(name))
      return c.text(`Weir does not answer to the name ${name}. If it is yours, put it in the setting webAddress.`, 403)
    const origin = c.req.header('origin')
    // A proxy may have taken the encryption off.
    const own = [url.origin, `https://${url.host}`, address?.origin]
    if (origin === undefined ? !['GET', 'HEAD'].includes(c.req.method) : !own.includes(origin))
      return c.text('This came from another site. Behind a proxy, put its address in the setting webAddress.', 403)
    return next()
  }
}
