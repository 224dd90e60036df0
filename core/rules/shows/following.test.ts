import { describe, expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { rss } from '../../../e2e/support/feed-xml'
import { serveIndexer } from '../../../e2e/support/indexer'
import { follow, posted, sendToWatchFolder, statesOf } from '../../../e2e/support/shows'
import { DAY, HOUR } from '../../../shared/util/units'

const episode = (number, rest = '1080p.WEB-GULL') => `Amber.Harbor.S02E0${number}.${rest}`
const place = (number) => ({ season: 2, number })

async function start(items, title = items.at(-1).title, changes = {}) {
  const core = await startCore()
  await sendToWatchFolder(core)
  await core.addFeed(items)
  const { id } = await follow(core, title, changes)
  return Object.assign(core, { id })
}

describe('a follow', () => {
  test('takes that release, although it is read, and each later episode, and nothing else of the name', async () => {
    const core = await startCore()
    const others = [
      episode(1),
      episode(2, '1080p.WEB-MOSS'),
      episode(4, '720p.HDTV-GULL'),
      episode(4, 'GERMAN.DL.1080p.WEB-GULL'),
      episode(4, 'VOSTFR.1080p.WEB-GULL'),
      'Amber.Harbor.Nights.S02E04.1080p.WEB-GULL',
      'Amber.Harbor.2031.1080p.BluRay-GULL',
      'Amber.Harbor.S00E04.1080p.WEB-GULL',
      'Amber.Harbor.S02.EXTRAS.1080p.WEB-GULL',
      'Amber.Harbor.S01.1080p.BluRay-GULL',
      'Amber.Harbor.1987.S07E04.1080p.WEB-GULL',
    ]
    await core.addFeed([episode(3), episode(2), ...others])
    await core.call('articles.markFeed', { feedId: null })
    await follow(core, episode(2))
    await core.refresh(
      [episode(5), 'The Amber Harbor 2x05 1080p WEB-MOSS', 'Amber.Harbor.S02.1080p.WEB-GULL'].reverse(),
    )
    expect(await core.added()).toEqual([episode(2), episode(3), episode(5), 'Amber.Harbor.S02.1080p.WEB-GULL'])
    expect(await statesOf(core)).toEqual(['2x02', '2x03', '2x04', '2x05'].map((name) => `${name} downloading`))
  })

  test.each([
    ['all', [1, 2, 3]],
    [{ season: 2, number: 2 }, [2, 3]],
    [undefined, [3]],
  ])('by name, from %j, takes episodes %j', async (from, numbers) => {
    const items = [3, 2, 1].flatMap((number) => [posted(episode(number, '720p-OTTER')), posted(episode(number))])
    const core = await start(items, 'amber harbor', from ? { from } : {})
    expect(await core.added()).toEqual(numbers.map((number) => episode(number)))
    expect(await core.call('rules.list', {})).toMatchObject([{ name: 'Amber Harbor' }])
  })

  test('of a show that is not out yet takes what arrives, and then nothing older', async () => {
    const core = await start([], 'Amber Harbor')
    await core.refresh([episode(3), episode(2)])
    await core.refresh([episode(1)])
    expect(await core.added()).toEqual([episode(2), episode(3)])
  })

  test('a second time changes nothing, and after unfollowing takes nothing again', async () => {
    const core = await start([posted(episode(1))])
    expect((await follow(core, 'The Amber Harbor')).id).toBe(core.id)
    await core.call('shows.unfollow', { id: core.id })
    await core.refresh([episode(1, '1080p.WEB-MOSS')])
    await follow(core, episode(1, '1080p.WEB-MOSS'))
    expect([await core.added(), await statesOf(core)]).toEqual([[episode(1)], ['2x01 have']])
  })

  test('waits six hours for its group, across a restart, but not once a later episode is out', async () => {
    const core = await start([posted(episode(1))])
    await core.refresh([posted(episode(2, '1080p-MOSS'))])
    expect((await statesOf(core))[1]).toBe('2x02 waiting')
    await core.refresh([posted(episode(2)), posted(episode(2, '1080p-MOSS'))])
    await core.refresh([posted(episode(3, '1080p-MOSS'))])
    await core.restart()
    await core.passTime(5 * HOUR)
    expect(await core.added()).toEqual([episode(1), episode(2)])
    await core.passTime(1.1 * HOUR)
    await core.refresh([posted(episode(4, '1080p-MOSS'))])
    await core.refresh([posted(episode(5))])
    expect((await core.added()).slice(2).sort()).toEqual([
      episode(3, '1080p-MOSS'),
      episode(4, '1080p-MOSS'),
      episode(5),
    ])
    expect((await core.call('history.page', { filter: 'E02 MOSS' })).rows).toMatchObject([{ status: 'skipped' }])
  })

  test('takes its group’s release from a slow feed, although another’s is old enough in a quick one', async () => {
    const core = await start([posted(episode(1), 8)])
    await core.addFeed([], '/slow.xml')
    const quickIsRead = () => core.call('history.page', {}).then(() => core.weir.services.history.open().length > 0)
    core.site.serve('/slow.xml', async (_, response) => {
      while (!(await quickIsRead())) await new Promise(setImmediate)
      response.end(rss('Slow', [posted(episode(2), 1)]))
    })
    await core.refresh([posted(episode(2, '1080p-MOSS'), 1)])
    expect(await core.added()).toEqual([episode(1), episode(2)])
  })

  test('falls back on another resolution only when asked, and upgrades until the one that is named', async () => {
    const resolutions = [2160, 1080, 720]
    const core = await start([posted(episode(1, '2160p-GULL'))], undefined, { resolutions, upgradeUntil: 1080 })
    for (const rest of ['480p-GULL', '720p-GULL', '720p-MOSS', '1080p-GULL', '2160p-GULL'])
      await core.refresh([posted(episode(2, rest), 1)])
    expect((await core.added()).slice(1)).toEqual([episode(2, '720p-GULL'), episode(2, '1080p-GULL')])
  })

  test('learns a name from a title that it does not take, and a split one stays another show’s', async () => {
    const core = await start([posted('[Kelp] Koke no Niwa - 01 [1080p]')])
    await core.refresh(['[Reef] Koke no Niwa / The Moss Garden - 01 [720p]'])
    await core.restart()
    await core.refresh([posted('[Reef] The Moss Garden - 02 [1080p]', 1)])
    expect(await core.added()).toHaveLength(2)
    await core.call('shows.edit', { id: core.id, removeNames: ['moss garden'] })
    await core.refresh([
      posted('[Reef] The Moss Garden - 03 [1080p]', 1),
      '[Reef] Koke no Niwa / The Moss Garden - 02 [720p]',
    ])
    expect(await core.added()).toHaveLength(2)
    expect(await core.call('shows.edit', { id: core.id, addNames: ['Moss Garden'] })).toMatchObject({
      names: ['Koke no Niwa', 'Moss Garden'],
    })
    await core.call('rules.settled', {})
    expect(await core.added()).toHaveLength(3)
  })

  test.each([
    [
      'S2 - 0',
      'another’s',
      (n) => `[Kelp] Lantern Pilgrim S2 - 0${n} [1080p]`,
      (n) => `[Reef] Lantern Pilgrim - ${n + 12} [1080p]`,
    ],
    [
      'a running number',
      'a season',
      (n) => `[Reef] Lantern Pilgrim - ${n + 12} [1080p]`,
      (n) => `Lantern.Pilgrim.S02E0${n}.1080p.WEB-KELP`,
    ],
  ])('of %s asks about %s count, and learns it from two episodes', async (_, __, own, other) => {
    const core = await start([posted(own(5), 15)])
    await core.refresh([posted(other(5), 14)])
    expect((await core.call('shows.list', {}))[0].questions).toMatchObject([
      { question: 'Is “Lantern Pilgrim - 17” season 2, episode 5?' },
    ])
    await core.refresh([posted(other(6), 8.2)])
    await core.refresh([posted(own(6), 8)])
    await core.refresh([posted(other(7), 1)])
    expect(await core.added()).toEqual([own(5), own(6), other(7)])
    expect(await statesOf(core)).toEqual(['2x05 have', '2x06 have', '2x07 have', '2x08 expected'])
    expect((await core.call('shows.list', {}))[0].questions).toEqual([])
  })

  test.each([
    [true, 1],
    [false, 2],
  ])('asks whether a name with a country is the show: with %s, %i are taken', async (yes, count) => {
    const core = await startCore()
    await core.addRule({ mustContain: 'low tide', smartFilter: true })
    await core.addFeed(['Low.Tide.UK.S22E06.1080p', 'Low.Tide.S22E06.1080p'])
    await core.restart()
    const [question] = (await core.call('shows.list', {})).flatMap(({ questions }) => questions)
    expect([question.question, await core.added()]).toEqual([
      'Is “Low Tide UK” the same show as “Low Tide”?',
      ['Low.Tide.S22E06.1080p'],
    ])
    await core.call('shows.answer', { id: question.id, yes })
    expect(await core.added()).toHaveLength(count)
    await core.refresh(['Low.Tide.UK.S22E07.1080p', 'Low.Tide.S22E07.1080p'])
    expect(await core.added()).toHaveLength(2 * count)
  })
})

describe('an episode', () => {
  test('is missing in a gap, expected by the rhythm, late, and at last no longer looked for', async () => {
    const core = await start([posted(episode(4), 1), posted(episode(2), 15), posted(episode(1), 22)])
    expect(await statesOf(core)).toEqual(['2x01 have', '2x02 have', '2x03 missing', '2x04 have', '2x05 expected'])
    expect(await core.call('shows.list', {})).toMatchObject([{ status: 'Episode 3 is missing', needsYou: true }])
    await core.call('shows.mark', { id: core.id, place: place(3), as: 'skipped' })
    await core.passTime(9 * DAY)
    expect(await core.call('shows.list', {})).toMatchObject([{ status: 'Episode 5 is 3 days late' }])
    await core.passTime(30 * DAY)
    expect(await core.call('shows.list', {})).toMatchObject([{ isQuiet: true, needsYou: false }])
  })

  test('that is marked is not taken, until the mark is taken back', async () => {
    const core = await start([posted(episode(1))])
    await core.call('shows.mark', { id: core.id, place: place(2), as: 'had' })
    await core.call('shows.mark', { id: core.id, place: place(3), as: 'skipped' })
    await core.restart()
    await core.refresh([episode(3), episode(2)])
    expect([await core.added(), await statesOf(core)]).toEqual([
      [episode(1)],
      ['2x01 have', '2x02 have', '2x03 skipped'],
    ])
    await core.call('shows.mark', { id: core.id, place: place(3), as: null })
    await core.refresh()
    expect(await core.added()).toEqual([episode(1), episode(3)])
  })

  test('is replaced on request by the next best, and its releases each say why', async () => {
    const core = await start(
      [episode(1, '720p-OTTER'), episode(1, '1080p-MOSS'), episode(1)].map((title) => posted(title)),
    )
    expect(await core.call('shows.replace', { id: core.id, place: place(1) })).toMatchObject({ added: 1 })
    const { releases, state } = await core.call('shows.episode', { id: core.id, place: place(1) })
    expect(state).toBe('have')
    expect(Object.fromEntries(releases.map(({ title, reasonCode }) => [title, reasonCode]))).toEqual({
      [episode(1)]: 'set-aside',
      [episode(1, '1080p-MOSS')]: 'already-added',
      [episode(1, '720p-OTTER')]: 'other-resolution',
    })
    expect(await core.call('shows.replace', { id: core.id, place: place(1) })).toMatchObject({ added: 0 })
    expect(await statesOf(core)).toEqual(['2x01 missing'])
  })
})

describe('searching', () => {
  async function startSearchable(listed) {
    const core = await start([posted(episode(1), 22)])
    const indexer = serveIndexer(core.site, [])
    await core.call('feeds.add', { feed: { url: `${indexer.url}&q=unrelated` } })
    indexer.items.push(...listed)
    const searches = () =>
      indexer.asked.map(({ parameters }) => parameters).filter(({ q = 'unrelated' }) => q !== 'unrelated')
    return { core, indexer, searches }
  }

  test('fills a gap of two episodes with one search, and stores only what it takes', async () => {
    const { core, searches } = await startSearchable(
      [3, 2].flatMap((n) => [posted(episode(n), 29 - 7 * n), posted(episode(n, '720p-OTTER'))]),
    )
    await core.refresh([posted(episode(4), 1)])
    expect(await core.added()).toEqual([1, 4, 2, 3].map((number) => episode(number)))
    expect(searches()).toMatchObject([{ t: 'tvsearch', q: 'Amber Harbor', season: '2' }])
    expect(await core.call('articles.list', { query: { filter: '720p' } })).toEqual([])
  })

  test('is tried again after a day and then less often, and never while auto-download is off', async () => {
    const { core, indexer, searches } = await startSearchable([])
    await core.call('settings.set', { changes: { autoDownload: false } })
    await core.refresh([posted(episode(3), 8), posted(episode(4), 1)])
    expect([searches(), await core.added()]).toEqual([[], [episode(1)]])
    await core.call('settings.set', { changes: { autoDownload: true } })
    const rounds = []
    for (const hours of [0, 11, 11, 2, 11, 11, 11]) {
      await core.restart()
      await core.passTime(hours * HOUR)
      await core.refresh()
      rounds.push(searches().filter(({ ep }) => ep === '2').length)
    }
    expect(rounds).toEqual([1, 1, 1, 2, 2, 2, 2])
    indexer.items.push(posted(episode(2), 15))
    expect(await core.call('shows.search', {})).toMatchObject({ searched: 1, added: 1 })
  }, 120_000)

  test('after a week away finds an episode that no feed lists any more', async () => {
    const { core } = await startSearchable([posted(episode(2), 15)])
    await core.passTime(7 * DAY)
    expect(await core.added()).toEqual([episode(1), episode(2)])
  })
})

test('the command follows, edits, marks and unfollows, and a one-off refresh searches', async () => {
  const core = await startCore()
  const title = (number) => `[Reef] Lantern Pilgrim - ${number} [1080p]`
  await sendToWatchFolder(core)
  core.site.serve('/find', rss('Found', [posted(title(14))]))
  await core.addFeed([posted(title(13))], '/feed.xml', { searchUrl: core.site.url('/find?q={query}') })
  const { json, weir } = core.profile
  await core.restart(async () => {
    core.site.serve('/find', rss('Found', []))
    const { id } = await json('show', 'follow', title(13))
    core.site.serve('/find', rss('Found', [posted(title(14))]))
    core.publish([posted(title(16))])
    await json('refresh')
    await json('show', 'edit', 'lantern pilgrim', '--offset', '2:12', '--also-named', 'Touro no Junrei')
    await json('show', 'skip', 'Touro no Junrei', '2x3')
    expect(await json('show', 'list')).toMatchObject([
      {
        id,
        name: 'Lantern Pilgrim',
        names: ['Lantern Pilgrim', 'Touro no Junrei'],
        episodes: ['have', 'have', 'skipped', 'have'].map((state, at) => ({
          season: 2,
          number: at + 1,
          date: null,
          state,
        })),
      },
    ])
    expect(await weir('show', 'have', id, 'tomorrow')).toMatchObject({ code: 2 })
    expect(await weir('show', 'have', 'Nothing', '1x1')).toMatchObject({ code: 1 })
    await json('show', 'unfollow', id)
    expect([await json('show', 'list'), await json('rule', 'list')]).toEqual([[], []])
  })
})
