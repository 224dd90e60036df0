import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Article } from '../../shared/model/article'
import { groupBy } from '../../shared/util/collections'
import { EpisodeGroups } from './episode-groups'
import { EpisodeKeys, TITLES_AT_ONCE } from './episode-keys'
import { Interleaved } from './interleaved'

/** Episode 0 stands for a title that names none. */
function listOf(feeds: [episode: number, date: number][][], isReversed = false) {
  const sorted = feeds.map((items, feed) => {
    const articles = items
      .toSorted((a, b) => b[1] - a[1])
      .map(([episode, date], index) => {
        const title = episode ? `Reef.S01E${String(episode).padStart(2, '0')}.720p-G${feed}x${index}` : 'Tide tables'
        return { id: `${feed}-${index}`, title, date } as Article
      })
    return { articles, dates: articles.map(({ date }) => date) }
  })
  return new Interleaved(sorted, isReversed, ({ id }) => Number.parseInt(id, 10))
}

test('any page of a grouped list is that of the whole list, grouped where each episode first stands', () => {
  const keys = new EpisodeKeys(new AbortController().signal, () => {})
  const feeds = fc.array(fc.array(fc.tuple(fc.nat(5), fc.nat(6)), { maxLength: 8 }), { maxLength: 4 })
  fc.assert(
    fc.property(
      feeds,
      fc.boolean(),
      fc.array(fc.nat(5)),
      fc.nat(20),
      fc.nat(20),
      (feeds, isReversed, open, from, count) => {
        const list = listOf(feeds, isReversed)
        const opened = open.map((episode) => keys.read(`Reef.S01E0${episode}`))
        const lines = new EpisodeGroups(list, keys).lines(opened)
        const expected = [...groupBy(list.slice(0), ({ id, title }) => keys.read(title) || id)].flatMap(
          ([key, releases]) => (opened.includes(key) ? releases.map((release) => [release]) : [releases]),
        )
        expect(lines.length).toBe(expected.length)
        const page = lines.slice(from, from + count).map(({ article }) => lines.behind(article))
        expect(page).toEqual(expected.slice(from, from + count))
        for (const [index, row] of expected.entries())
          for (const article of row) expect(lines.indexOf(article)).toBe(index)
      },
    ),
    { seed: 1, numRuns: 300 },
  )
})

test('a long list is grouped at its top at once, and whole when its titles have been read', async () => {
  const list = listOf([Array.from({ length: 2 * TITLES_AT_ONCE }, (_, index) => [1 + (index % 5), index])])
  let onRead = () => {}
  const keys = new EpisodeKeys(new AbortController().signal, () => onRead())
  expect(new EpisodeGroups(list, keys).lines([]).length).toBe(5 + TITLES_AT_ONCE)
  await new Promise<void>((resolve) => {
    onRead = resolve
  })
  expect(new EpisodeGroups(list, keys).lines([]).length).toBe(5)
})
