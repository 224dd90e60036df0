import { expect, test } from 'vitest'
import { itemOf, startCore } from '../../e2e/support/core'

test('the preview names each limit that a feed gives no value for', async () => {
  const core = await startCore()
  await core.addFeed([{ ...itemOf('Moss 1'), size: 2 ** 30, seeders: 9, date: new Date() }], '/full.xml')
  await core.addFeed(['Moss 2'], '/bare.xml')
  await core.addFeed([{ title: 'A post', link: core.site.url('/posts/a-post') }], '/blog.xml')
  const preview = (rule) => core.call('rules.preview', { rule: { mustContain: 'Moss', ...rule } })

  const { rows, warnings } = await preview({ minSize: 2 ** 20, minSeeders: 5, maxAgeDays: 7 })
  expect(Object.fromEntries(rows.map(({ title, unchecked }) => [title, unchecked]))).toEqual({
    'Moss 1': undefined,
    'Moss 2': ['size', 'seeders', 'age'],
  })
  expect(rows.find(({ unchecked }) => unchecked).reason).toContain('no seeders, so Minimum seeders is not checked')
  expect(warnings).toEqual(
    ['size', 'seeders', 'date'].map((value) => expect.stringContaining(`Feed bare gives no ${value}`)),
  )
  expect((await preview({ mustContain: 'Not out yet', minSeeders: 5 })).warnings).toHaveLength(1)
  expect((await preview({})).warnings).toEqual([])
})
