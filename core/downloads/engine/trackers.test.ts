import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startEngine } from '../../../e2e/support/engine'
import { scriptedTracker } from '../../../e2e/support/scripted-trackers'
import { bytes, makeTorrent } from '../../../e2e/support/torrent'
import { until } from '../../../e2e/support/until'

test('a tracker that cuts its answers off harms no other transfer', async () => {
  const { add, reaches, swarm, call } = await startEngine()
  const cut = await scriptedTracker((response) => void response.write('d8:inter', () => response.destroy()))
  const unlucky = makeTorrent('unlucky.bin', bytes(1000), { tracker: cut.url })
  await add(unlucky)
  await reaches(unlucky, ({ message }) => message === 'No tracker works: the answer was cut off')
  const other = await swarm.seed('other.bin', bytes(100_000))
  await add(other)
  await reaches(other, ({ state }) => state === 'seeding')
  expect((await call('log.list', {})).filter(({ level }) => level === 'error')).toEqual([])
})

test('an HTTPS tracker is asked only under the name in its certificate', async () => {
  const { add, call, core } = await startEngine()
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(core.profile.dir, name))
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost'.split(' ')
  execFileSync('openssl', [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' })
  vi.stubEnv('NODE_EXTRA_CA_CERTS', cert)
  const hosts: string[] = []
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ headers, socket }, response) => {
    hosts.push(`${headers.host} ${socket.servername}`)
    response.end('de')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    vi.unstubAllEnvs()
    server.close().closeAllConnections()
  })
  const { port } = server.address()
  const tiers = ['localhost', '127.0.0.1'].map((host) => [`https://${host}:${port}/announce`])
  const { infoHash, torrent } = makeTorrent('film.mkv', bytes(1000), { fields: { 'announce-list': tiers } })
  await add({ torrent })
  const statuses = await until(async () => {
    const all = (await call('transfers.details', { infoHash })).trackers.map(({ status }) => status)
    return all.length === 2 && !all.some((status) => /contact/i.test(status)) && all
  }, 'both announces')
  expect([statuses, hosts]).toEqual([
    ['Working', 'the server’s certificate is not trusted'],
    [`localhost:${port} localhost`],
  ])
})
