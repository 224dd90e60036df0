import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { follow, posted, sendToWatchFolder, statesOf } from '../../../e2e/support/shows'
import { bytes, makeTorrent } from '../../../e2e/support/torrent'
import { until } from '../../../e2e/support/until'
import { readPlace } from '../../../shared/rules/shows/place'
import { MINUTE } from '../../../shared/util/units'

const episode = (number, rest = '1080p.WEB-GULL') => `Reef.S02E0${number}.${rest}`
const weekly = [3, 2, 1].map((number) => posted(episode(number), 22 - 7 * number))

async function start(items, title, changes = {}, { isWatched = true } = {}) {
  const core = await startCore()
  if (isWatched) await sendToWatchFolder(core)
  await core.addFeed(typeof items === 'function' ? items(core) : items)
  const { id } = await follow(core, title, changes)
  const mark = (typed, as) => core.call('shows.mark', { id, place: readPlace(typed), as })
  return Object.assign(core, { id, mark })
}

function linkTo({ site }, name, content) {
  site.serve(`/${name}.torrent`, makeTorrent(name, content).torrent)
  return { title: name.replace(/\.mkv$/, ''), guid: name, torrent: site.url(`/${name}.torrent`) }
}

describe('following', () => {
  test('an earlier episode of a followed show moves its start back, and a later one does not', async () => {
    const core = await start(weekly, episode(3))
    await follow(core, episode(1))
    const { id } = await follow(core, episode(2))
    expect(await core.added()).toEqual([3, 1, 2].map((number) => episode(number)))
    expect(await core.call('rules.list', {})).toMatchObject([{ id, follow: { from: { number: 1 } } }])
  })

  test.each(['Reef.S02E02.1080p.WEB-MOSS', 'Reef 2x2'])('%s, which no feed lists, starts there', async (typed) => {
    const core = await start(weekly, typed, {})
    expect(await core.added()).toEqual([episode(2), episode(3)])
  })

  test('a remake and its original keep their episodes and marks apart', async () => {
    const titles = ['Reef.2005.S01E01.1080p', 'Reef.2023.S01E01.1080p', 'Reef.2023.S01E02.1080p']
    const core = await start(titles, 'Reef 2023', { from: 'all' })
    await core.mark('1x3', 'skipped')
    const { episodes } = await follow(core, 'Reef (2005)')
    expect(episodes).toMatchObject([{ number: 1, state: 'have' }])
    expect((await core.added()).sort()).toEqual(titles)
  })

  test('from a date is refused for a numbered show, and named as the trouble if that comes out later', async () => {
    const core = await start([], 'Moss', { from: readPlace('2030-03-04') })
    await core.refresh(['Moss.S01E01.1080p', episode(1)])
    await expect(follow(core, 'Reef', { from: readPlace('2030-03-04') })).rejects.toThrow('numbers, not dates')
    await expect(core.mark('2030-03-04', 'had')).rejects.toThrow('numbers, not dates')
    expect(await core.call('shows.list', {})).toMatchObject([
      { needsYou: true, status: expect.stringMatching(/Change its start/) },
    ])
  })

  test('asks about a look-alike name that is stored already, or that came while auto-download was off', async () => {
    const core = await start([episode(1), 'Reef.UK.S02E02.1080p.WEB-GULL'], episode(1))
    const questions = async () => (await core.call('shows.get', { id: core.id })).questions
    expect(await questions()).toHaveLength(1)
    await core.call('settings.set', { changes: { autoDownload: false } })
    await core.refresh(['Reef.AU.S02E02.1080p.WEB-GULL'])
    await core.call('shows.search', {})
    expect(await questions()).toHaveLength(2)
  })

  test('from episode 0 misses no episode 0', async () => {
    const core = await start(weekly, 'Reef', { from: readPlace('2x0') })
    expect(await statesOf(core)).toEqual(['2x01 have', '2x02 have', '2x03 have', '2x04 expected'])
  })

  test('two shows that are merged leave one, which takes each episode once', async () => {
    const core = await start(['Moss.S01E01.1080p', 'Koke.S01E02.720p'], 'Moss')
    await follow(core, 'Koke')
    await core.call('shows.edit', { id: core.id, addNames: ['Koke'] })
    await core.refresh(['Moss.S01E02.1080p', 'Moss.S01E03.1080p', 'Koke.S01E03.720p'])
    expect(await core.added()).toEqual(['Moss.S01E01.1080p', 'Koke.S01E02.720p', 'Moss.S01E03.1080p'])
    expect(await core.call('shows.list', {})).toHaveLength(1)
  })
})

test('an exported follow carries what was marked, so its import does not fetch that', async () => {
  const old = await start(weekly.slice(0, 1), 'Reef', { from: readPlace('2x1') })
  await old.mark('2x1', 'had')
  const path = join(old.profile.dir, 'rules.json')
  await old.call('exports.run', { kind: 'rules', path })
  const core = await startCore()
  await core.addFeed(weekly)
  await core.call('imports.run', { kind: 'rules', path, dryRun: false })
  await core.refresh()
  expect(await core.added()).toEqual([episode(2)])
})

test('a download by hand that kept a smart rule from an episode can be removed for another', async () => {
  const core = await startCore()
  await core.addFeed([episode(1, '720p-OTTER')])
  const { manualAdds, articles } = core.weir.services
  const { infoHash } = await manualAdds.download(articles.get((await core.call('articles.list', {}))[0].id))
  await core.addRule({ smartFilter: true, mustContain: '1080p' })
  await core.refresh([episode(1)])
  const { openEpisode } = await core.call('transfers.remove', { infoHash, deleteFiles: false })
  await core.call('shows.afterRemoval', { takeId: openEpisode.takeId, choice: 'another' })
  expect(await core.added()).toEqual([episode(1, '720p-OTTER'), episode(1)])
})

describe('an episode', () => {
  test('that is to be replaced says so until another release comes', async () => {
    const { call, id } = await start(weekly, episode(3))
    await call('shows.replace', { id, place: readPlace('2x3') })
    expect((await call('shows.episode', { id, place: readPlace('2x3') })).sentence).toMatch(/asked for another/)
  })

  test('that is skipped beforehand makes none missing, and a bare number is in the newest season', async () => {
    const core = await start(weekly, episode(3))
    await core.mark('9', 'skipped')
    expect(await statesOf(core)).toEqual(['2x03 have', '2x04 expected', '2x09 skipped'])
  })

  test('before the start is not said to be expected', async () => {
    const { call, id } = await start(weekly, episode(3))
    expect((await call('shows.episode', { id, place: readPlace('2x1') })).sentence).toMatch(/not followed/)
  })

  test('is not given up for another while its rule is switched off', async () => {
    const core = await start(weekly, episode(3))
    await core.call('rules.edit', { id: core.id, changes: { enabled: false } })
    await expect(core.call('shows.replace', { id: core.id, place: readPlace('2x3') })).rejects.toThrow('switched off')
    expect(await statesOf(core)).toContain('2x03 have')
  })

  test.each(['Reef.S02E01E02.1080p-GULL', 'Reef.S02.1080p-GULL'])(
    'is replaced without the rest of %s',
    async (title) => {
      const core = await start([title], title)
      await core.refresh([episode(2), episode(1)])
      await core.call('shows.replace', { id: core.id, place: readPlace('2x2') })
      await core.refresh()
      expect(await core.added()).toEqual([title, episode(2)])
    },
  )
})

describe('a pack', () => {
  const name = 'Reef.S02.1080p-GULL'
  const files = Object.fromEntries([1, 2, 3].map((number) => [`Reef.S02E0${number}.mkv`, bytes(2 ** 16, number)]))
  async function startWithPack() {
    const core = await start((core) => [linkTo(core, name, files)], name, {}, { isWatched: false })
    return { core, infoHash: makeTorrent(name, files).infoHash }
  }

  test('holds what is ticked now, and an unticked episode is not fetched some other way', async () => {
    const { core, infoHash } = await startWithPack()
    await core.call('transfers.chooseFiles', { infoHash, want: [], skip: [1] })
    await core.refresh([episode(2)])
    expect(await statesOf(core)).toEqual(['2x01 downloading', '2x02 skipped', '2x03 downloading'])
    await core.call('transfers.chooseFiles', { infoHash, want: [1], skip: [] })
    expect(await statesOf(core)).toContain('2x02 downloading')
  })

  test('that the user takes for a gap brings only the missing files', async () => {
    const other = 'Reef.S02.720p-OTTER'
    const core = await start(
      (core) => [linkTo(core, other, files), episode(3), episode(1)],
      episode(1),
      {},
      { isWatched: false },
    )
    const { id: articleId } = (await core.call('articles.list', {})).find(({ title }) => title === other)
    const { infoHash } = await core.call('shows.take', { id: core.id, articleId })
    const details = await core.call('transfers.details', { infoHash })
    expect(details.files.map(({ wanted }) => wanted)).toEqual([false, true, false])
  })

  test('that is removed and skipped has each episode taken back by itself', async () => {
    const { core, infoHash } = await startWithPack()
    const { openEpisode } = await core.call('transfers.remove', { infoHash, deleteFiles: false })
    await core.call('shows.afterRemoval', { takeId: openEpisode.takeId, choice: 'skip' })
    await core.mark('2x2', null)
    expect(await statesOf(core)).toEqual(['2x01 skipped', '2x02 missing', '2x03 skipped'])
  })
})

describe('a download that has got nowhere', () => {
  const dead = (core) => linkTo(core, 'Reef.S02E01.1080p-DEAD.mkv', bytes(2 ** 16))
  const states = async ({ call }) => (await call('transfers.list', {})).map(({ state }) => state)
  const look = ({ weir }) => weir.services.replacements.check({ isEngineRunning: true, looksAgain: false })
  async function stall(core) {
    core.weir.start()
    await until(async () => (await core.call('transfers.list', {})).some((one) => one.stalledSince), 'the stall')
    for (let step = 0; step < 14; step++) await core.passTime(30 * MINUTE)
  }

  test('keeps its files when the user says that they have the episode', async () => {
    const core = await start((core) => [dead(core)], 'Reef', {}, { isWatched: false })
    await stall(core)
    await core.mark('2x1', 'had')
    await look(core)
    expect(await states(core)).toEqual(['downloading'])
  })

  test('stays if the user added it although the episode was had', async () => {
    const core = await start((core) => [episode(1), dead(core)], episode(1))
    await core.call('settings.set', { changes: { defaultClient: null } })
    const { id } = (await core.call('articles.list', {})).find(({ title }) => title.endsWith('DEAD'))
    await core.weir.services.manualAdds.download(core.weir.services.articles.get(id))
    await stall(core)
    await look(core)
    expect(await states(core)).toEqual(['sent', 'downloading'])
  })

  test('is tried again when its replacement is removed', async () => {
    const core = await start((core) => [dead(core)], 'Reef', {}, { isWatched: false })
    await stall(core)
    await core.refresh([episode(1)])
    const [first, { infoHash }] = await core.call('transfers.list', {})
    expect(first.state).toBe('paused')
    await core.call('transfers.remove', { infoHash, deleteFiles: false })
    await look(core)
    expect(await states(core)).not.toContain('paused')
  })
})
