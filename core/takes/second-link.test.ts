import { expect, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { fakeMagnet } from '../../e2e/support/feed-xml'

const redirectTo = (location) => (_, response) => response.writeHead(302, { location }).end()
const indexerSays = (type) => `<torznab:attr name="grabs" value="1"/><type>${type}</type>`

test.each([
  ['a public feed', '/feed.xml', {}, '', true],
  ['an indexer that does not say', '/1/api?apikey=0123456789abcdef0123', {}, '', true],
  ['an indexer’s public site', '/1/api?apikey=0123456789abcdef0123', {}, indexerSays('public'), true],
  ['an indexer’s private site', '/1/api?apikey=0123456789abcdef0123', {}, indexerSays('private'), false],
  ['a feed with a passkey', '/feed.xml?passkey=abc', {}, '', false],
  ['a feed with a passkey and a category like Torznab’s', '/rss.php?t=movie&passkey=abc', {}, '', false],
  ['a feed with a login', '/feed.xml', { cookie: 'uid=7' }, '', false],
])(
  'when a link from %s is dead, its magnet stands in only if it is not private',
  async (_, path, access, extra, isUsed) => {
    const core = await startCore()
    await core.addRule({ mustContain: 'Moss' })
    const magnet = `<torrent:magnetURI>${fakeMagnet(1)}</torrent:magnetURI>`
    await core.addFeed(
      [{ title: 'Moss', guid: 'm', torrent: core.site.url('/gone.torrent'), extra: magnet + extra }],
      path,
      { access },
    )
    expect((await core.call('history.page', {})).rows).toMatchObject([{ status: isUsed ? 'added' : 'failed' }])
    expect(await core.call('transfers.list', {})).toHaveLength(isUsed ? 1 : 0)
  },
)

test('the Add dialog and Download use the magnet too', async () => {
  const core = await startCore()
  await core.addFeed([{ title: 'Moss', guid: 'm', torrent: core.site.url('/gone.torrent'), link: fakeMagnet(1) }])
  const [{ id }] = await core.call('articles.list', {})
  expect(fakeMagnet(1)).toContain((await core.call('offers.open', { from: { articleId: id } })).infoHash)
  expect(await core.call('articles.download', { ids: [id] })).toMatchObject([{ status: 'added' }])
})

test('namesakes with numbered links are told apart by their torrents', async () => {
  const core = await startCore()
  await core.addRule({ mustContain: 'Moss' })
  const listed = (n) => [{ title: 'Moss', guid: `g${n}`, torrent: core.site.url(`/dl?t=${n}`) }]
  for (const [n, torrent] of [
    [1, 1],
    [2, 2],
    [3, 2],
  ])
    core.site.serve(`/dl?t=${n}`, redirectTo(fakeMagnet(torrent)))
  await core.addFeed(listed(1))
  await core.refresh(listed(2))
  await core.refresh(listed(3))
  expect((await core.call('history.page', {})).rows.map(({ status }) => status)).toEqual([
    'duplicate',
    'added',
    'added',
  ])
})

test('each nightly build is taken once', async () => {
  const core = await startCore()
  await core.addRule({ mustContain: 'Nightly' })
  const build = (night) => [{ title: 'Nightly', guid: 'n', date: new Date(2020, 0, night), torrent: fakeMagnet(night) }]
  await core.addFeed(build(1))
  for (const night of [2, 2, 3]) await core.refresh(build(night))
  expect(await core.added()).toHaveLength(3)
  expect(await core.call('articles.list', {})).toMatchObject([{ updated: true, downloaded: true }])
})

test.each([
  [{}, 'added'],
  [{ cookie: 'uid=7' }, 'failed'],
])('with the login %o, a details page whose file is dead and which has a magnet is %s', async (access, status) => {
  const core = await startCore()
  const page = `<html><a href="/gone.torrent">Download</a> <a href="${fakeMagnet(1)}">Magnet</a></html>`
  core.site.serve('/details.php', page)
  await core.addFeed(
    [{ title: 'Moss.S01E01.720p-GRP', guid: 'm', link: core.site.url('/details.php?id=1') }],
    '/feed.xml',
    { access },
  )
  const [{ id }] = await core.call('articles.list', {})
  expect(await core.call('articles.download', { ids: [id] })).toMatchObject([{ status }])
})
