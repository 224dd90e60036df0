import { readFileSync } from 'node:fs'
import tls, { type SecureContext } from 'node:tls'

/** Where Debian, Fedora, openSUSE, and Alpine or macOS keep the system's certificates. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
]
const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g

function certificatesIn(path = ''): string[] {
  try {
    return readFileSync(path, 'latin1').match(PEM) ?? []
  } catch {
    return []
  }
}

/** Node reads the system's store, with the keychains of macOS and Windows, only from version 22.15. */
function systemCertificates(): string[] {
  const { getCACertificates } = tls as { getCACertificates?(store: 'system'): string[] }
  const { SSL_CERT_FILE } = process.env
  return getCACertificates?.('system') ?? (SSL_CERT_FILE ? [SSL_CERT_FILE] : SYSTEM_BUNDLES).flatMap(certificatesIn)
}

let context: SecureContext | undefined

/** Trusts the system's authorities beside Node's own, so that a certificate installed on the computer counts. */
export function trustedAuthorities(): SecureContext {
  if (context) return context
  const all = [...tls.rootCertificates, ...systemCertificates(), ...certificatesIn(process.env.NODE_EXTRA_CA_CERTS)]
  // Most come twice, in lines of different lengths, and reading each takes a while.
  const distinct = new Map(all.map((pem) => [pem.replace(/\s/g, ''), pem]))
  context = tls.createSecureContext({ ca: [...distinct.values()] })
  return context
}
