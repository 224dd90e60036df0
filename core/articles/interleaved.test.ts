import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DateOrder } from './date-order'

const runsOf = (feeds) =>
  feeds.map((unsorted, feed) => {
    const dates = unsorted.toSorted((a, b) => b - a)
    return { dates, articles: dates.map((date, index) => ({ feed, index, date })) }
  })

test('every page and every place is what a full sort gives', () => {
  const feeds = fc.array(fc.array(fc.integer({ min: -3, max: 12 })))
  fc.assert(
    fc.property(feeds, fc.boolean(), fc.nat(60), fc.nat(60), (dates, descending, from, size) => {
      const runs = runsOf(dates)
      const sorted = runs.flatMap(({ articles }) => articles).sort((a, b) => b.date - a.date)
      if (!descending) sorted.reverse()
      const order = new DateOrder(runs, descending, ({ feed }) => feed)
      expect(order.slice(0)).toEqual(sorted)
      expect(order.slice(from, from + size)).toEqual(sorted.slice(from, from + size))
      expect(sorted.map((article) => order.indexOf(article))).toEqual([...sorted.keys()])
      expect(order.indexOf({ feed: 0, date: 1 })).toBe(-1)
    }),
    { seed: 9, numRuns: 500 },
  )
})

test('a feed with nothing on the page is not asked for its articles', () => {
  const [recent] = runsOf([[9, 8, 7]])
  const old = {
    dates: [2, 1],
    get articles() {
      throw new Error('unpacked')
    },
  }
  expect(new DateOrder([old, recent], true, () => 1).slice(0, 3)).toEqual(recent.articles)
})
