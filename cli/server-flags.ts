import type { Command } from 'commander'
import * as z from 'zod'
import type { Weir } from '../core/app/weir'
import { check } from '../shared/api/contract'
import { machineSchema } from '../shared/model/settings'
import { webPasswordSchema } from '../shared/model/web'
import { asCount, asPath, given } from './values'

export interface ServerFlags {
  port?: number
  host?: string
  token?: string
  web?: number
  webHost?: string
  webAddress?: string
  webCertificate?: string
  webKey?: string
}

export function withServerFlags(command: Command): Command {
  return command
    .option(
      '--web <port>',
      'serve the window to browsers (after "weir web password", or set WEIR_WEB_PASSWORD)',
      asCount,
    )
    .option('--web-host <address>', 'serve it on this address instead of loopback; 0.0.0.0 is all of them')
    .option('--web-address <url>', 'what people type to reach it by a name or through a reverse proxy')
    .option('--web-certificate <file>', 'serve it over HTTPS with this certificate', asPath)
    .option('--web-key <file>', 'the certificate’s key', asPath)
    .option('--port <number>', 'publish filtered feeds, and config/NAME.xml at /?config=NAME', asCount)
    .option('--host <address>', 'publish on this address instead of loopback, which needs a token')
    .option('--token <token>', 'what readers must send as ?token= (or set WEIR_TOKEN)')
}

/** Starts the servers that the flags ask for. Throws if one cannot start. */
export async function startServers({ services, web }: Weir, flags: ServerFlags): Promise<void> {
  const { publisher, signIns } = services
  const { host, port, token = process.env.WEIR_TOKEN } = flags
  if (port !== undefined || host) await publisher.force(given({ host, port, token }))

  const password = process.env.WEIR_WEB_PASSWORD
  if (password) {
    const checked = check(z.object({ WEIR_WEB_PASSWORD: webPasswordSchema }), { WEIR_WEB_PASSWORD: password })
    await signIns.ensurePassword(checked.WEIR_WEB_PASSWORD)
  }
  check(machineSchema, { webPort: flags.web, webAddress: flags.webAddress })
  const binding = given({
    port: flags.web,
    host: flags.webHost || undefined,
    address: flags.webAddress?.trim(),
    certificate: flags.webCertificate,
    key: flags.webKey,
  })
  if (Object.keys(binding).length > 0) await web.force(binding)
}
