import { expect, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { feedDraftSchema } from '../../shared/model/feed'
import { merge } from '../articles/merge'

test('a quick preview that stops counting still shows the newest matches, wherever they are', async () => {
  const core = await startCore()
  const { feeds, articles } = core.weir.services
  const drafts = Array.from({ length: 90 }, (_, number) =>
    feedDraftSchema.parse({ url: core.site.url(`/${number}`), name: 'TV' }),
  )
  for (const [number, { id }] of (await feeds.add(drafts)).entries()) {
    const items = Array.from({ length: 500 }, (_, age) => ({
      ...{ guid: `${number} ${age}`, link: null, categories: [], size: null, seeders: null, body: { html: '' } },
      title: `${age % 25 === 1 ? 'Mossy Fern' : 'Moss'} ${number} ${age}`,
      torrent: { url: core.site.url(`/${number}/${age}.torrent`), infoHash: null },
      published: 1e12 - age * 100 + number,
    }))
    await articles.commit(id, merge(id, articles.of(id), items, Date.now()))
  }
  const preview = (mustContain, quick) =>
    core.call('rules.preview', { rule: { name: 'Draft', mustContain }, limit: 3, quick })

  const all = await preview('mos', true)
  expect(all).toMatchObject({ matches: 20_000, hasMore: true, wouldAdd: null })
  expect(all.rows.map(({ title }) => title)).toEqual(['Moss 89 0', 'Moss 88 0', 'Moss 87 0'])
  // Each of these follows from what was typed before it, in both directions.
  for (const [typed, matches] of [
    ['mossy', 1800],
    ['"mossy fern 8"', 20],
    ['mossy fern', 1800],
    ['mossy ferns', 0],
    ['mossy ferns|fern', 1800],
    ['fer', 1800],
    ['fern', 1800],
    ['ferns', 0],
    ['fe', 1800],
  ]) {
    const quick = await preview(typed, true)
    expect([quick.matches, quick.hasMore], typed).toEqual([matches, undefined])
    expect(quick).toEqual(await preview(typed, false))
  }
})
