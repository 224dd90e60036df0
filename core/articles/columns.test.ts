import fc from 'fast-check'
import { expect, test } from 'vitest'
import { articleColumnsSchema, fromColumns, toColumns } from './columns'

const text = fc.string({ unit: 'binary' })
const number = fc.option(fc.maxSafeNat())
const article = fc.record(
  {
    id: text,
    guid: text,
    title: text,
    link: fc.option(text),
    published: number,
    date: fc.maxSafeNat(),
    read: fc.boolean(),
    categories: fc.array(text, { maxLength: 2 }),
    torrent: fc.option(fc.record({ url: fc.webUrl(), infoHash: fc.option(text) })),
    size: number,
    seeders: number,
    freeleech: fc.boolean(),
    isPrivate: fc.boolean(),
    via: fc.constant('source'),
    backlog: fc.constant(true),
    updated: fc.constant(true),
    linkMayBeTorrent: fc.constant(true),
  },
  {
    requiredKeys: [
      'id',
      'guid',
      'title',
      'link',
      'published',
      'date',
      'read',
      'categories',
      'torrent',
      'size',
      'seeders',
    ],
  },
)
const removed = fc.record({ print: text, id: text, date: fc.maxSafeNat(), read: fc.boolean() })
const stored = (feedContent) => JSON.parse(JSON.stringify(toColumns(feedContent)))

test('any feed comes back from its file as it was', () => {
  fc.assert(
    fc.property(
      fc.record({ articles: fc.array(article), dropped: fc.array(text), removed: fc.array(removed) }),
      (feedContent) => {
        expect(fromColumns(articleColumnsSchema.parse(stored(feedContent)))).toEqual(feedContent)
      },
    ),
    { seed: 9 },
  )
})

test('columns that do not line up count as damage', () => {
  const packed = stored({ articles: fc.sample(article, { numRuns: 3, seed: 9 }), dropped: [] })
  packed.articles.title.joined += 'x'
  expect(articleColumnsSchema.safeParse(packed).success).toBe(false)
})
