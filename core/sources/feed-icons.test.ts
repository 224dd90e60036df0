import { expect, onTestFinished, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { startSite } from '../../e2e/support/site'

const PNG = Buffer.from('89504e470d0a1a0a0000', 'hex')

test('an icon is fetched once for a site, with the feed’s login, and is kept across a restart', async () => {
  const core = await startCore()
  core.site.serve('/favicon.ico', PNG)
  const feeds = [await core.addFeed([], '/a.xml', { access: { cookie: 'id=7' } }), await core.addFeed([], '/b.xml')]
  const icons = () => Promise.all(feeds.map(({ id }) => core.call('feeds.icon', { id })))
  await icons()
  await core.restart()
  expect(await icons()).toEqual(Array(2).fill(PNG.toString('base64')))
  expect(core.site.iconRequests.map(({ headers }) => headers.cookie)).toEqual(['id=7'])
})

test('the home page may name one on another host, which gets no login', async () => {
  const [core, other] = await Promise.all([startCore(), startSite()])
  onTestFinished(other.close)
  other.serve('/i.png', PNG)
  core.site.serve('/favicon.ico', '<html>Not here</html>')
  core.site.serve('/', `<link rel=icon href=/i.svg><LINK href='${other.url('/i.png')}' rel="Shortcut Icon">`)
  const { id } = await core.addFeed([], '/a.xml', { access: { cookie: 'id=7' } })
  expect(await core.call('feeds.icon', { id })).toBe(PNG.toString('base64'))
  expect(other.iconRequests.map(({ headers }) => headers.cookie)).toEqual([undefined])
})

test('a feed that is switched off asks for none, and a site without one is not asked again', async () => {
  const core = await startCore()
  const { id } = await core.addFeed([])
  const counts = []
  for (const enabled of [false, true, true]) {
    await core.call('feeds.edit', { id, changes: { enabled } })
    expect(await core.call('feeds.icon', { id })).toBeNull()
    counts.push(core.site.iconRequests.length)
  }
  expect(counts).toEqual([0, 2, 2])
})

test('a request that gets no answer is not remembered as a site without an icon', async () => {
  const core = await startCore()
  core.site.serve('/favicon.ico', PNG)
  const { id } = await core.addFeed([])
  core.weir.interrupt()
  expect(await core.call('feeds.icon', { id })).toBeNull()
  await core.restart()
  expect(await core.call('feeds.icon', { id })).toBe(PNG.toString('base64'))
})
