import type { ReactNode } from 'react'
import { type Certificate, certificateHost } from '../../shared/model/certificate'
import { Elsewhere, mayCall } from '../app/access'
import { call } from '../app/bridge'
import { liveStore } from '../app/live'
import { attempt } from '../app/toasts'
import { Button } from '../ui/button'
import { Section } from './setting-fields'

export const useCertificates = liveStore(['certificates'], () => call('certificates.list', {}), {
  accepted: [],
  refused: [],
})

function Refused({ certificate, onAccepted }: { certificate: Certificate; onAccepted?(): void }): ReactNode {
  const { host, fingerprint } = certificate
  const isChanged = useCertificates(({ accepted }) => accepted.some((other) => other.host === host))
  return (
    <section className="card" aria-label={`Certificate of ${host}`}>
      <p>
        <strong>{isChanged ? `The certificate of ${host} has changed.` : `No authority vouches for ${host}.`}</strong>{' '}
        If the server is yours, compare this SHA-256 fingerprint with the one that it shows.
      </p>
      <p className="fingerprint">{fingerprint}</p>
      {mayCall('certificates.accept') ? (
        <div>
          <Button onClick={() => attempt(call('certificates.accept', certificate).then(onAccepted))}>
            Accept this certificate
          </Button>
        </div>
      ) : (
        <Elsewhere what="A certificate is accepted" />
      )}
    </section>
  )
}

/** Offers the certificate that was refused at this address, if one was. */
export function CertificateOffer({ address, onAccepted }: { address: string; onAccepted?(): void }): ReactNode {
  const certificate = useCertificates(({ refused }) => refused.find(({ host }) => host === certificateHost(address)))
  return certificate && <Refused certificate={certificate} onAccepted={onAccepted} />
}

export function CertificatesSection(): ReactNode {
  const { accepted, refused } = useCertificates()
  if (accepted.length + refused.length === 0) return null
  return (
    <Section title="Certificates">
      {accepted.map(({ host, fingerprint }) => (
        <div key={host} className="row">
          <div className="grow">
            {host}
            <div className="hint fingerprint">{fingerprint}</div>
          </div>
          <Button
            disabled={!mayCall('certificates.remove')}
            aria-label={`Remove ${host}`}
            onClick={() => attempt(call('certificates.remove', { host }))}
          >
            Remove
          </Button>
        </div>
      ))}
      {refused.map((certificate) => (
        <Refused key={certificate.host} certificate={certificate} />
      ))}
    </Section>
  )
}
