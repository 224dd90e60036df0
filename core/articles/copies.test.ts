import fc from 'fast-check'
import { expect, test } from 'vitest'
import { itemOf, startCore } from '../../e2e/support/core'
import { fakeMagnet } from '../../e2e/support/feed-xml'
import { unreadInAll } from '../../shared/model/feed'
import { readFilter } from '../../shared/model/pipe-filter'

const TITLES = ['Moss 1', 'Moss 2', 'Moss 3', 'Moss 4', 'Fern']

async function start() {
  const core = await startCore()
  const list = (feedId = null, more = {}) => core.call('articles.list', { query: { feedId, ...more } })
  return Object.assign(core, {
    list,
    filtered(source, more = {}) {
      const sets = [{ sources: [source], blocks: [[{ keyword: 'titleMatch', value: '/Moss/' }]] }]
      return core.call('feeds.add', { feed: { source: { kind: 'filtered', sets }, ...more } })
    },
    async mark(feedId, title, read) {
      await core.call('articles.mark', {
        ids: (await list(feedId, { filter: `"${title}"` })).map(({ id }) => id),
        read,
      })
    },
    async counts() {
      const feeds = await core.call('feeds.list', {})
      expect(await list(null, { unreadOnly: true })).toHaveLength(unreadInAll(feeds))
      return { listed: (await list()).length, unread: unreadInAll(feeds), each: feeds.map(({ unread }) => unread) }
    },
  })
}

test('an article and its copies are listed and counted once, and share a read mark', async () => {
  const core = await start()
  const { id: feedId, url } = await core.addFeed(TITLES)
  const [byId, byAddress] = [await core.filtered({ feedId }), await core.filtered({ url })]
  expect(await core.counts()).toEqual({ listed: 5, unread: 5, each: [5, 4, 4] })
  await core.mark(byId.id, 'Moss 1', true)
  await core.mark(feedId, 'Moss 2', true)
  expect(await core.counts()).toEqual({ listed: 5, unread: 3, each: [3, 2, 2] })
  await core.mark(byAddress.id, 'Moss 1', false)
  await core.restart(async () => expect(await core.profile.json('article', 'list', '--unread')).toHaveLength(4))
  await core.call('articles.markFeed', { feedId: byId.id })
  expect(await core.counts()).toEqual({ listed: 5, unread: 1, each: [1, 0, 0] })
  await core.filtered({ feedId })
  await core.refresh(['Moss 5', ...TITLES])
  expect(await core.counts()).toEqual({ listed: 6, unread: 2, each: [2, 1, 1, 1] })
})

test('filtered feeds of one address, and of each other, hold one article, whichever comes first', async () => {
  const core = await start()
  core.publish(TITLES)
  const url = core.site.url('/feed.xml')
  const [first] = [await core.filtered({ url }), await core.filtered({ url })]
  await core.weir.services.publisher.force({ port: 0 })
  const outer = await core.filtered({ url: (await core.call('feeds.address', { id: first.id })).url })
  await core.mark(outer.id, 'Moss 1', true)
  expect(await core.counts()).toEqual({ listed: 4, unread: 3, each: [3, 3, 3] })
  await core.addFeed(TITLES)
  expect(await core.counts()).toEqual({ listed: 5, unread: 4, each: [3, 3, 3, 4] })
})

test('a rewritten copy is the same article, and one that only shares a guid is not', async () => {
  const core = await start()
  const items = ['Moss 1', 'Moss 2'].map((title) => ({ ...itemOf(title), guid: 'same' }))
  const { id: feedId } = await core.addFeed(items)
  await core.addFeed(items.slice(0, 1), '/other.xml')
  const pipes = { filters: [readFilter('sed?expression=s/Moss/Lichen/g')] }
  const { id } = await core.filtered({ feedId }, { pipes })
  await core.mark(id, 'Lichen 1', true)
  expect(await core.counts()).toEqual({ listed: 3, unread: 2, each: [1, 1, 1] })
})

test('a new torrent under an old guid does not take the old one’s read mark', async () => {
  const core = await start()
  const topic = (n) => [{ title: `Moss, episodes 1-${n}`, guid: 'topic', torrent: fakeMagnet(n) }]
  const { id: feedId } = await core.addFeed(topic(2))
  await core.filtered({ feedId })
  await core.call('articles.markFeed', { feedId: null })
  await core.refresh(topic(3))
  expect(await core.counts()).toEqual({ listed: 1, unread: 1, each: [1, 1] })
})

test('marks that were stored apart come together as read', async () => {
  const core = await start()
  const { id: feedId } = await core.addFeed(TITLES)
  const { id } = await core.filtered({ feedId })
  const { articles } = core.weir.services
  await articles.revise(id, [[articles.of(id).articles[0], { read: true }]])
  articles.mark(articles.of(id).articles.slice(1, 2), true)
  await core.restart()
  expect(await core.counts()).toEqual({ listed: 5, unread: 3, each: [3, 2] })
})

test('after any marks, every feed shows the last mark that each article was given', async () => {
  const core = await start()
  const { id: feedId, url } = await core.addFeed(TITLES.slice(0, 4))
  const ids = [feedId, (await core.filtered({ feedId })).id, (await core.filtered({ url })).id]
  const marks = new Map(TITLES.slice(0, 4).map((title) => [title, false]))
  const step = fc.asyncProperty(
    fc.constantFrom(...ids),
    fc.constantFrom(...marks.keys()),
    fc.boolean(),
    async (id, title, read) => {
      await core.mark(id, title, read)
      marks.set(title, read)
      for (const shown of [null, ...ids])
        expect((await core.list(shown)).map((article) => [article.title, article.read]).sort()).toEqual([...marks])
    },
  )
  await fc.assert(step, { seed: 1, numRuns: 30 })
})
