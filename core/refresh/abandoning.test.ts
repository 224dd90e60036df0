import { expect, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { until } from '../../e2e/support/until'

/** Makes the path hang. `closed` resolves once a request to it has come and been given up, before it would have timed out. */
function hang(core, path) {
  const held = new Promise((hold) => core.site.serve(path, (_, response) => hold(response)))
  return { held, closed: held.then((response) => until(() => response.closed, 'the request to be abandoned', 15_000)) }
}

test('a feed whose check is abandoned is not added', async () => {
  const core = await startCore()
  const { held, closed } = hang(core, '/feed.xml')
  const adding = core.call('feeds.add', { feed: { url: core.site.url('/feed.xml') }, ticket: 't' })
  await held
  await core.call('calls.abandon', { ticket: 't' })
  await expect(adding).rejects.toThrow(/abandoned/)
  await closed
  expect(await core.call('feeds.list', {})).toEqual([])
})

test('a refresh by hand sends a hung request again', async () => {
  const core = await startCore()
  await core.addFeed(['One'])
  const { held, closed } = hang(core, '/feed.xml')
  const first = core.call('feeds.refresh', {})
  await held
  core.publish(['Two', 'One'])
  expect(await Promise.all([core.call('feeds.refresh', {}), first])).toMatchObject(
    Array(2).fill([{ newArticles: 1, error: null }]),
  )
  await closed
})

test('a corrected address is read without waiting for the one that hangs', async () => {
  const core = await startCore()
  const { id } = await core.addFeed(['One'])
  const { held, closed } = hang(core, '/feed.xml')
  const refresh = core.call('feeds.refresh', {})
  await held
  core.publish(['Two', 'One'], '/moved.xml')
  await core.call('feeds.edit', { id, changes: { url: core.site.url('/moved.xml') } })
  await closed
  expect(await refresh).toMatchObject([{ newArticles: 1, error: null }])
})

test('an edit finds the feed of a site, refuses a page that has none, and takes an address that is down', async () => {
  const core = await startCore()
  const { id } = await core.addFeed(['One'])
  const moveTo = (path) => core.call('feeds.edit', { id, changes: { url: core.site.url(path) } })
  core.publish(['One'], '/moved.xml')
  core.site.serve('/', '<html><head><link rel="alternate" type="application/rss+xml" href="/moved.xml"></head></html>')
  core.site.serve('/about', '<html><body>About us</body></html>')
  core.site.serve('/down', (_, response) => response.writeHead(502).end())
  expect(await moveTo('/')).toMatchObject({ url: core.site.url('/moved.xml') })
  await expect(moveTo('/about')).rejects.toThrow(/web page, not a feed/)
  expect(await moveTo('/down')).toMatchObject({ url: core.site.url('/down') })
})
