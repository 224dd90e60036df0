import { once } from 'node:events'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { HOUR } from '../../../shared/util/units'
import { codeOf } from '../storage/disk-errors'
import type { Binding, Listening } from './setting-server'

export interface Pem {
  cert: Buffer
  key: Buffer
}

interface Options extends Binding {
  /** Completes "Cannot … on port 80". */
  purpose: string
  /** Makes it HTTPS. It is called again every hour, so that a renewed certificate is picked up. */
  readPem?(): Promise<Pem>
}

const CAUSES: Record<string, string> = {
  EADDRINUSE: 'another program is using it',
  EACCES: 'this user may not open that port',
  EADDRNOTAVAIL: 'this computer does not have that address',
}

/** Serves a Hono app. */
export async function listen(
  app: { fetch: Parameters<typeof getRequestListener>[0] },
  options: Options,
): Promise<Listening> {
  const { host, port, purpose, readPem } = options
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false })
  const secure = readPem && createSecureServer(await readPem(), answer)
  const server = secure ?? createServer(answer)
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new WeirError(`Cannot ${purpose} on port ${port}: ${CAUSES[codeOf(error) ?? ''] ?? messageOf(error)}`)
  })
  // Files that are half-way through their renewal leave the present certificate in use.
  const renew = (): unknown =>
    readPem?.().then(
      (pem) => secure?.setSecureContext(pem),
      () => {},
    )
  const renewal = secure && setInterval(renew, HOUR).unref()
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      clearInterval(renewal)
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}
