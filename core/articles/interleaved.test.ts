import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { Interleaved } from './interleaved'
import { sortedBy } from './sorted-feed'

const newestFirst = (a, b) => b.date - a.date
const sortedFeedsOf = (feeds) =>
  feeds.map((rows, feed) => {
    const articles = rows.map((row, index) => ({ ...row, feed, index })).sort(newestFirst)
    return { articles, dates: articles.map(({ date }) => date) }
  })

test('every page and every place is what a full sort gives', () => {
  const feeds = fc.array(fc.array(fc.record({ date: fc.integer({ min: -3, max: 12 }), size: fc.nat(3) })))
  const direction = fc.constantFrom(0, 1, -1)
  fc.assert(
    fc.property(feeds, direction, fc.boolean(), fc.nat(60), fc.nat(60), (rows, bySize, isReversed, from, count) => {
      const sortedFeeds = sortedFeedsOf(rows)
      const sorted = sortedFeeds
        .flatMap(({ articles }) => articles)
        .sort((a, b) => (a.size - b.size) * bySize || newestFirst(a, b))
      if (isReversed) sorted.reverse()
      const ordered = bySize ? sortedFeeds.map((feed) => sortedBy(feed, ({ size }) => size, bySize < 0)) : sortedFeeds
      const list = new Interleaved(ordered, isReversed, ({ feed }) => feed)
      expect(list.slice(0)).toEqual(sorted)
      expect(list.slice(from, from + count)).toEqual(sorted.slice(from, from + count))
      expect(sorted.map((article) => list.indexOf(article))).toEqual([...sorted.keys()])
      expect(list.indexOf({ feed: 0, date: 1 })).toBe(-1)
    }),
    { seed: 9, numRuns: 500 },
  )
})

test('a feed with nothing on the page is not asked for its articles', () => {
  const [recent] = sortedFeedsOf([[{ date: 9 }, { date: 8 }]])
  const old = {
    dates: [2, 1],
    get articles() {
      throw new Error('unpacked')
    },
  }
  expect(new Interleaved([old, recent], false, () => 1).slice(0, 2)).toEqual(recent.articles)
})

test('titles sort as people read them, and an article follows its date when that changes', async () => {
  const core = await startCore()
  const dated = (title, day) => ({ title, guid: title, date: new Date(Date.UTC(2020, 0, day)) })
  const titles = async (query) => (await core.call('articles.list', { query })).map(({ title }) => title)
  await core.addFeed([dated('Zebra', 9), dated('Apple 10', 5)])
  await core.addFeed([dated('élan', 7), dated('apple 2', 3)], '/other.xml')
  expect(await titles({ sort: 'title', descending: false })).toEqual(['apple 2', 'Apple 10', 'élan', 'Zebra'])

  await core.refresh([dated('Apple 10', 11), dated('Zebra', 9)])
  await core.restart()
  expect(await titles({})).toEqual(['Apple 10', 'Zebra', 'élan', 'apple 2'])
})
