import parseTorrent from 'parse-torrent'
import { expect, onTestFinished, test, vi } from 'vitest'
import WebTorrent from 'webtorrent'
import { startSite } from '../../../e2e/support/site'
import { bytes, makeTorrent } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'
import { ChunkStore } from './chunk-store'
import guardedFetch, { distrust } from './guarded-fetch'
import { reachable } from './reachable'
import { keepPrivate } from './trackers'

test('a private torrent asks neither the DHT nor the local network, which a public one does', async () => {
  // Both are switched on, with the parts that would send swapped for ones that only count.
  const { default: Discovery } = await import('torrent-discovery')
  const local = vi.spyOn(Discovery.prototype, '_createLSD').mockReturnValue(null)
  const dht = vi.spyOn(Discovery.prototype, '_dhtAnnounce').mockReturnValue(undefined)
  const client = new WebTorrent({
    dht: false,
    lsd: true,
    utp: false,
    natUpnp: false,
    natPmp: false,
    torrentPort: { host: '127.0.0.1', port: 0 },
  })
  client.dht = { addNode() {}, on() {}, removeListener() {}, _tables: { remove() {} }, destroy: (done) => done() }
  onTestFinished(() => new Promise((done) => client.destroy(done)))

  for (const [isPrivate, calls] of [
    [true, 0],
    [false, 1],
  ]) {
    const source = await parseTorrent(makeTorrent('file', bytes(100, calls), { private: isPrivate }).torrent)
    const torrent = client.add(source, { preloadedStore: new ChunkStore(null, () => {}), storeCacheSlots: 0 })
    keepPrivate(torrent)
    await until(() => torrent.discovery, 'discovery to start')
    expect([local.mock.calls.length, dht.mock.calls.length]).toEqual([calls, calls])
  }
})

test('a torrent from a public feed loses its private trackers, web seeds and peers', async () => {
  const source = {
    announce: ['http://127.0.0.1:8080/announce', 'udp://192.168.1.1:69', 'udp://93.184.216.34:69'],
    urlList: ['http://localhost/seed'],
    peerAddresses: ['[::1]:6881', '10.0.0.2:6881'],
  }
  expect(await reachable(source, true)).toEqual({
    announce: ['udp://93.184.216.34:69'],
    urlList: [],
    peerAddresses: [],
  })
  expect(await reachable(source, false)).toEqual(source)
})

test('a tracker or web seed that a public feed named is never reached at a private address', async () => {
  const site = await startSite()
  onTestFinished(site.close)
  site.serve('/announce', 'welcome')
  expect(await (await guardedFetch(site.url('/announce'))).text()).toBe('welcome')

  distrust('127.0.0.1')
  await expect(guardedFetch(site.url('/announce'))).rejects.toMatchObject({
    cause: { message: expect.stringContaining('private address') },
  })
  expect(site.requests).toHaveLength(1)
})
