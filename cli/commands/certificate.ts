import type { Command } from 'commander'
import { table } from '../output'
import { action, type Session } from '../session'

async function accept({ call, out }: Session, host: string, fingerprint: string): Promise<void> {
  out.print(await call('certificates.accept', { host, fingerprint }), ({ host }) => `Accepted it for ${host}`)
}

async function list({ call, out }: Session): Promise<void> {
  out.print((await call('certificates.list', {})).accepted, (accepted) => {
    const rows = accepted.map(({ host, fingerprint }) => [host, fingerprint])
    return table(['HOST', 'FINGERPRINT'], rows, 'No certificate is accepted')
  })
}

async function remove({ call, out }: Session, host: string): Promise<void> {
  await call('certificates.remove', { host })
  out.print({ host }, () => `Removed the certificate of ${host}`)
}

export function addCertificateCommands(program: Command): void {
  const certificate = program.command('certificate').description('trust a server that has a certificate of its own')
  certificate
    .command('accept <host> <fingerprint>')
    .description('accept the certificate with this SHA-256 fingerprint, for this host alone')
    .action(action(accept))
  certificate.command('list').description('list the accepted certificates').action(action(list))
  certificate.command('remove <host>').description('stop accepting its certificate').action(action(remove))
}
