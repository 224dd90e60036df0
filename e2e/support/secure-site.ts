import { execFileSync } from 'node:child_process'
import { X509Certificate } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'

export interface SecureSite {
  /** With its port. */
  host: string
  certificatePath: string
  fingerprint: string
  /** Makes another certificate, and ends the connections that were made with the last. */
  renew(): void
  close(): void
}

/** An https server on loopback, with a certificate that it signed itself. Its files go into `dir`. */
export async function startSecureSite(
  dir: string,
  listener: RequestListener,
  name = 'IP:127.0.0.1',
): Promise<SecureSite> {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  const [keyPath, certificatePath] = [join(dir, `${port}.key`), join(dir, `${port}.pem`)]
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=attic -addext'.split(' ')
  const site: SecureSite = {
    host: `127.0.0.1:${port}`,
    certificatePath,
    fingerprint: '',
    renew() {
      execFileSync('openssl', [...request, `subjectAltName=${name}`, '-keyout', keyPath, '-out', certificatePath], {
        stdio: 'ignore',
      })
      const cert = readFileSync(certificatePath)
      server.setSecureContext({ key: readFileSync(keyPath), cert })
      server.closeAllConnections()
      site.fingerprint = new X509Certificate(cert).fingerprint256
    },
    close: () => server.close().closeAllConnections(),
  }
  site.renew()
  return site
}
