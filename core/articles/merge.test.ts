import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { MAX_ARTICLES_PER_FEED } from '../../shared/model/article'
import { digest } from '../platform/ids'
import { fingerprintOf, packFingerprint } from './fingerprint'
import { merge } from './merge'

const NOW = Date.UTC(2030, 0, 1)
const EMPTY = { articles: [], dropped: [] }
const KEY = ['a1b2c3d4e5f6a7b8c9d0', 'ffffeeee1111dddd2222']

function item({
  guid = 'g',
  title = 'Moss Garden 05',
  url = 'https://t.test/dl/5.torrent',
  hash = null,
  published = null,
  size = null,
}) {
  return {
    guid,
    title,
    link: null,
    published,
    categories: [],
    torrent: { url, infoHash: hash },
    size,
    seeders: null,
    body: { html: '' },
  }
}

function after(...fetches) {
  return fetches.reduce((feedContent, items) => {
    const merged = merge('f', feedContent, items.map(item), NOW)
    for (const [article, head] of merged.revisions) Object.assign(article, head)
    return merged
  }, EMPTY)
}

describe('an article is the same one', () => {
  test.each([
    ['under a random guid', { guid: 'a1' }, { guid: 'b2' }],
    ['under a random guid and a fresh date', { guid: 'a1', published: 1 }, { guid: 'b2', published: 2 }],
    [
      'when the passkey in its guid changes',
      ...KEY.map((key) => ({ guid: `https://t.test/${key}/5`, url: `https://t.test/${key}/5` })),
    ],
    [
      'when guid and token both change',
      { guid: 'a', url: 'https://t.test/dl?id=5&t=1' },
      { guid: 'b', url: 'https://m.test/dl?id=5&t=2' },
    ],
    [
      'when its guid and the time in its link change',
      { guid: 'a', url: 'https://t.test/latest?t=1893456000' },
      { guid: 'b', url: 'https://t.test/latest?t=1893457800' },
    ],
    ['when its torrent is corrected under the same date', { hash: 'aa', published: 1 }, { hash: 'bb', published: 1 }],
    ['when it is only bumped to a new date', { published: 1 }, { published: 2 }],
    [
      'when the session in its guid and link changes',
      ...['1f', '2e'].map((id) => ({ guid: id, url: `https://t.test/dl?id=5&PHPSESSID=${id}` })),
    ],
    ['when only its link changes', {}, { url: 'https://mirror.test/other' }],
    ['when its title is corrected', {}, { title: 'Moss Garden 05 (fixed title)' }],
    [
      'when its title counts seeders',
      { guid: 'a', title: 'Moss [SEEDERS (3)]' },
      { guid: 'b', title: 'Moss [SEEDERS (9)]' },
    ],
    ['by its hash alone', { guid: 'a', title: 'A', hash: 'aa' }, { guid: 'b', title: 'B', url: 'x', hash: 'aa' }],
  ])('%s', (_, before, now) => {
    const merged = after([before], [now])
    expect(merged.fresh).toEqual([])
    expect(merged.articles).toMatchObject([{ torrent: { url: item(now).torrent.url } }])
  })
})

describe('an article is a new one', () => {
  test.each([
    ['with the same title and another hash', { guid: 'a', hash: 'aa' }, { guid: 'b', hash: 'bb' }],
    [
      'with the same title and another id',
      { guid: 'a', url: 'https://t.test/dl?id=5' },
      { guid: 'b', url: 'https://t.test/dl?id=6' },
    ],
    [
      'with the same title and another number, whatever the parameter is called',
      { guid: 'a', url: 'https://t.test/dl?t=1' },
      { guid: 'b', url: 'https://t.test/dl?t=2' },
    ],
    [
      'with the same title and another UUID for an id',
      { guid: 'a', url: 'https://t.test/dl/3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c' },
      { guid: 'b', url: 'https://t.test/dl/9d8c7b6a-5f4e-4d3c-a2b1-c0d9e8f7a6b5' },
    ],
  ])('%s', (_, before, now) => expect(after([before], [now]).articles).toHaveLength(2))

  test('when its guid returns with a new title and hash, and it replaces the old', () => {
    const merged = after([{ title: 'Moss S01E01-02', hash: 'aa' }], [{ title: 'Moss S01E01-03', hash: 'bb' }])
    expect(merged.articles).toMatchObject([{ title: 'Moss S01E01-03', updated: true, read: false }])
    expect(merged.fresh).toHaveLength(1)
  })

  test.each([
    ['a new hash and date', (night) => ({ hash: `a${night}`, published: night })],
    ['a new hash and no date', (night) => ({ hash: `a${night}` })],
    ['a new file and date', (night) => ({ url: `https://t.test/${night}.torrent`, published: night })],
    ['a new size and date', (night) => ({ size: 1000 + night, published: night })],
  ])('each night that its guid and title return with %s', (_, nightly) => {
    const fetches = [1, 2, 3].map((night) => [nightly(night)])
    const merges = [1, 2, 3].map((count) => after(...fetches.slice(0, count)))
    expect(merges[2].articles).toMatchObject([{ updated: true, read: false }])
    expect(new Set(merges.map(({ fresh }) => fresh[0].id)).size).toBe(3)
    expect(after(...fetches, fetches[2]).fresh).toEqual([])
  })

  test('although every item shares one guid, in any order', () => {
    const [a, b, c] = ['a', 'b', 'c'].map((name) => ({ title: name, url: `https://t.test/${name}` }))
    expect(after([a, b], [b, c, a]).fresh).toMatchObject([{ title: 'c' }])
  })
})

test('links and dates that a site makes up for each answer update nothing', () => {
  const answer = (time) =>
    Array.from({ length: 20 }, (_, n) => ({
      guid: `g${n}`,
      title: `Moss ${n}`,
      url: `https://t.test/get/${n}/x${time}-y_z/file.torrent`,
      published: NOW - 1e6 + time,
    }))
  expect(after(answer(1), answer(2)).fresh).toEqual([])
  expect(after(answer(1), [answer(2)[0], ...answer(1).slice(1)]).fresh).toMatchObject([{ guid: 'g0', updated: true }])
})

test('a dropped article whose link was once remembered without its number does not return', () => {
  const listed = (published) => item({ url: 'https://t.test/dl?t=1', published })
  const print = { ...fingerprintOf(listed(1)), place: digest('/dl') }
  expect(merge('f', { articles: [], dropped: [packFingerprint(print)] }, [listed(2)], NOW).fresh).toEqual([])
})

test('an unreadable or future date keeps its place in the feed, and is overtaken by what comes later', () => {
  const dated = (title, published) => ({ guid: title, title, published })
  const first = [dated('c', NOW - 1000), dated('future', NOW * 2), dated('none', null), dated('a', NOW - 9000)]
  expect(after(first, [dated('d', NOW - 500), ...first]).articles.map(({ title }) => title)).toEqual([
    'd',
    'c',
    'future',
    'none',
    'a',
  ])
})

test.each([
  ['an empty answer', []],
  ['a notice', [{ guid: 'down', title: 'Back soon', url: 'https://t.test/notice', published: NOW }]],
])('a very long feed that returns after %s has nothing new', (_, between) => {
  const all = Array.from({ length: 3000 }, (_, n) => ({ guid: `g${n}`, title: `Item ${n}`, published: n }))
  expect(after(all, between, between, all).fresh).toEqual([])
})

test('however a long feed slides, each item is new exactly once and the newest are kept', () => {
  const numbered = (n) => ({ guid: `g${n}`, title: `Item ${n}`, url: `https://t.test/${n}`, published: n * 1000 })
  fc.assert(
    fc.property(
      fc.array(fc.record({ newest: fc.integer({ min: 0, max: 1200 }), length: fc.integer({ min: 0, max: 800 }) }), {
        maxLength: 4,
      }),
      (windows) => {
        const seen = new Set<number>()
        let feedContent = EMPTY
        for (const { newest, length } of windows) {
          const numbers = Array.from({ length: Math.min(length, newest) }, (_, index) => newest - index)
          const merged = merge(
            'f',
            feedContent,
            numbers.map((n) => item(numbered(n))),
            NOW,
          )
          expect(merged.fresh.map(({ published }) => published / 1000)).toEqual(numbers.filter((n) => !seen.has(n)))
          for (const n of numbers) seen.add(n)
          expect(merged.articles.map(({ published }) => published / 1000)).toEqual(
            [...seen].sort((a, b) => b - a).slice(0, MAX_ARTICLES_PER_FEED),
          )
          feedContent = merged
        }
      },
    ),
    { seed: 2, numRuns: 20 },
  )
})
