import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'

async function start() {
  const core = await startCore()
  const [north, south] = [await core.addFeed(['Moss north'], '/n.xml'), await core.addFeed(['Moss south'], '/s.xml')]
  const merged = (name, ...feeds) =>
    core.call('feeds.add', {
      feed: {
        name,
        source: { kind: 'filtered', sets: [{ sources: feeds.map(({ id }) => ({ feedId: id })), blocks: [[]] }] },
      },
    })
  const [both] = [await merged('Both', north, south), await merged('One', north)]
  async function expectDropped() {
    expect(await core.call('feeds.list', {})).toMatchObject([
      { id: south.id },
      { name: 'Both', articles: 1, error: null },
      { name: 'One', articles: 0, error: null },
    ])
    expect((await core.call('feeds.draft', { id: both.id })).source).toMatchObject({
      sets: [{ sources: [{ feedId: south.id }] }],
    })
  }
  return { core, north, both, expectDropped }
}

test('a removed feed is dropped from its filtered feeds, whose other sources still bring news', async () => {
  const { core, north, both, expectDropped } = await start()
  await core.addRule({ feeds: [both.id] })
  await core.restart(async () => {
    const { stderr } = await core.profile.weir('feed', 'remove', north.id)
    expect(stderr).toMatch(/dropped from the filtered feed “Both”\.\n.*“One”, which has no other source/)
  })
  await expectDropped()
  await core.refresh(['Moss new'], '/s.xml')
  expect(await core.added()).toEqual(['Moss new'])
  expect((await core.call('feeds.list', {})).map(({ error }) => error)).toEqual([null, null, null])
})

test('filtered feeds that were left naming a removed feed recover when Weir opens', async () => {
  const { core, north, both, expectDropped } = await start()
  await core.weir.services.feeds.remove([north.id])
  expect(await core.call('feeds.refresh', { id: both.id })).toContainEqual(
    expect.objectContaining({ error: expect.stringMatching(/no longer there/) }),
  )
  await core.restart()
  await expectDropped()
})
