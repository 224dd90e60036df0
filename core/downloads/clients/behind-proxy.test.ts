import { request } from 'node:http'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { listenOnLoopback } from '../../../e2e/support/loopback'
import { PASSWORD, type RealClient, startRealClient, USER } from '../../../e2e/support/real-clients'
import { bytes, makeTorrent } from '../../../e2e/support/torrent'
import { basicAuth } from '../../platform/fetch/credentials'

/** Serves `target` under /box to those who give the login, as a seedbox's web server does. */
async function startProxy(target, user, password) {
  const proxy = { url: '', refused: 0, login: basicAuth(user, password).authorization }
  const server = await listenOnLoopback((incoming, response) => {
    const { url = '', method, headers } = incoming
    if (headers.authorization !== proxy.login) {
      proxy.refused++
      return void response.writeHead(401, { 'www-authenticate': 'Basic realm="box"' }).end()
    }
    const options = { method, headers: { ...headers, host: new URL(target).host } }
    const onward = request(target + url.replace(/^\/box/, ''), options, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    )
    incoming.pipe(onward.on('error', () => response.destroy()))
  })
  onTestFinished(server.close)
  return Object.assign(proxy, { url: `${server.origin}/box` })
}

describe.each(['qbittorrent', 'transmission'] as const)('%s behind a proxy', (kind) => {
  let client: RealClient
  beforeAll(async () => {
    client = await startRealClient(kind)
  })
  afterAll(() => client.close())

  async function send(core, name) {
    const { torrent, infoHash } = makeTorrent(name, bytes(1000, name))
    core.site.serve('/1.torrent', torrent)
    await core.addRule({ client: 'box' })
    await core.addFeed([])
    await core.refresh([{ title: name, torrent: core.site.url('/1.torrent') }])
    return client.look(infoHash)
  }

  test('with the same login is sent a torrent', async () => {
    const [core, proxy] = await Promise.all([startCore(), startProxy(client.draft.url, USER, PASSWORD)])
    await core.call('clients.add', {
      client: { ...client.draft, url: kind === 'transmission' ? `${proxy.url}/transmission/web` : proxy.url },
    })
    expect(await send(core, 'Reef.S01E01')).toBeDefined()
    expect([await core.added(), proxy.refused]).toEqual([['Reef.S01E01'], 0])
  })

  if (kind === 'qbittorrent')
    test('with a login of its own is named when it refuses, and works once that is given', async () => {
      const [core, proxy] = await Promise.all([startCore(), startProxy(client.draft.url, 'porter', 'latch:kéy')])
      await core.call('clients.add', { client: { ...client.draft, url: proxy.url } })
      await expect(core.call('clients.test', { name: 'box' })).rejects.toThrow(/^The proxy in front of box refused/)
      await core.call('clients.edit', { name: 'box', changes: { proxyUser: 'porter', proxyPassword: 'latch:kéy' } })
      await core.restart()
      expect(await send(core, 'Reef.S01E02')).toBeDefined()
      expect(proxy.refused).toBe(1)
      expect(JSON.stringify(await core.call('clients.list', {}))).not.toMatch(/latch/)
    })
})
