import { expect, test, vi } from 'vitest'
import { startCore } from '../../e2e/support/core'

test('a followed show is looked at without loading its feed, whose articles stay the same objects', async () => {
  const core = await startCore()
  await core.call('settings.set', { changes: { autoDownload: false } })
  const { id } = await core.addFeed(['Reef.S01E02.1080p', 'Moss.S01E01.1080p', 'Reef.S01E01.1080p'])
  await core.call('rules.add', { rule: (await core.call('shows.draft', { from: { name: 'Reef' } })).rule })
  await core.restart()
  const { articles } = core.weir.services
  const shows = await articles.visit(id, () => core.call('shows.list', {}))

  const loading = vi.spyOn(articles.of(id), 'content', 'get')
  expect(await core.call('shows.list', {})).toEqual(shows)
  expect(loading).not.toHaveBeenCalled()

  const kept = articles.of(id).at(0)
  await core.call('articles.markFeed', { feedId: id })
  expect(articles.of(id).articles[0]).toBe(kept)
  expect(kept).toMatchObject({ title: 'Reef.S01E02.1080p', read: true })
  await core.restart()
  expect(core.weir.services.articles.of(id).unread).toBe(0)
})
