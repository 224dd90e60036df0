import { once } from 'node:events'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { rss } from '../../../e2e/support/feed-xml'
import { makeProfile } from '../../../e2e/support/profile'
import { startSecureSite } from '../../../e2e/support/secure-site'
import { startSocks } from '../../../e2e/support/socks'

afterEach(() => vi.unstubAllEnvs())

async function startFeed(dir, name?) {
  const requests = []
  const site = await startSecureSite(
    dir,
    (request, response) => requests.push(request.url) && response.end(rss('Attic', [])),
    name,
  )
  onTestFinished(site.close)
  return { site, requests, url: `https://${site.host}/feed` }
}

async function startTunnellingProxy() {
  const server = createServer().on('connect', ({ url }, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    const onward = connect(Number(url.split(':')[1]), '127.0.0.1').on('error', () => {})
    socket
      .on('error', () => {})
      .pipe(onward)
      .pipe(socket)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return `http://127.0.0.1:${server.address().port}`
}

test.each([
  ['directly', async () => ''],
  ['through an HTTP proxy', startTunnellingProxy],
  ['through SOCKS5', async () => `socks5://${(await startSocks()).host}`],
])('%s, a certificate counts once it is accepted, and only that one', async (_, startProxy) => {
  const core = await startCore()
  const { site, requests, url } = await startFeed(core.profile.dir)
  const feed = { url, access: { proxy: await startProxy() } }
  const certificate = { host: site.host, fingerprint: site.fingerprint }
  await core.call('certificates.accept', { ...certificate, host: '127.0.0.1:1' })
  await expect(core.call('feeds.add', { feed })).rejects.toThrow(
    `not trusted (${site.host}, fingerprint ${site.fingerprint})`,
  )
  expect(requests).toEqual([])
  expect((await core.call('certificates.list', {})).refused).toEqual([certificate])

  await core.call('certificates.accept', { host: url, fingerprint: site.fingerprint.replaceAll(':', '').toLowerCase() })
  await core.restart()
  expect(await core.call('feeds.add', { feed })).toMatchObject({ name: 'Attic', error: null })

  await core.restart(site.renew)
  expect(await core.call('feeds.refresh', {})).toMatchObject([{ error: expect.stringContaining(site.fingerprint) }])
  expect(requests).toHaveLength(1)
})

test('a client is reached under an accepted certificate, until that is removed', async () => {
  const profile = await makeProfile()
  onTestFinished(profile.close)
  const { site, requests } = await startFeed(profile.dir)
  await profile.json('client', 'add', 'Attic', '--type', 'transmission', '--url', `https://${site.host}`)
  expect((await profile.weir('client', 'test', 'Attic')).stderr).toContain(site.fingerprint)
  await profile.json('certificate', 'accept', site.host, site.fingerprint)
  expect(await profile.json('certificate', 'list')).toEqual([{ host: site.host, fingerprint: site.fingerprint }])
  expect((await profile.weir('client', 'test', 'Attic')).stderr).toContain('did not answer as Transmission does')
  await profile.json('certificate', 'remove', site.host)
  requests.length = 0
  expect((await profile.weir('client', 'test', 'Attic')).stderr).toContain('not trusted')
  expect(requests).toEqual([])
  expect(await profile.weir('certificate', 'accept', site.host, 'AB:CD')).toMatchObject({ code: 2 })
})

test.each([
  ['IP:127.0.0.1', 0],
  ['DNS:elsewhere.test', 1],
])('a certificate for %s in the system’s store gives exit status %i', async (name, code) => {
  const profile = await makeProfile()
  onTestFinished(profile.close)
  const { site, url } = await startFeed(profile.dir, name)
  vi.stubEnv('SSL_CERT_FILE', site.certificatePath)
  expect(await profile.weir('feed', 'add', url)).toMatchObject({ code })
})
