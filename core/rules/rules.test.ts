import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { itemOf, startCore } from '../../e2e/support/core'
import { fakeMagnet } from '../../e2e/support/feed-xml'
import { makeTorrent } from '../../e2e/support/swarm'
import { until } from '../../e2e/support/until'
import { REMEMBERED_EPISODES } from '../../shared/model/rule'
import { DAY, HOUR, MIB } from '../../shared/util/units'

/** Feeds the titles to one rule, a refresh each, and gives what it took. */
async function takenBy(rule, arrivals) {
  const core = await startCore()
  await core.addFeed([])
  await core.addRule(rule)
  for (const arrival of arrivals) await core.refresh([arrival].flat().reverse())
  return core.added()
}
const reasons = ({ rows, nearMisses }) =>
  Object.fromEntries([...rows, ...nearMisses].map(({ title, reason }) => [title, reason]))

describe('running', () => {
  test('the first enabled rule that wants an article takes it, oldest first, and it is marked', async () => {
    const core = await startCore()
    await core.addRule({ name: 'Off', enabled: false })
    await core.addRule({ name: 'Moss', mustContain: 'moss', mustNotContain: 'cam', start: 'paused', saveTo: 'green' })
    await core.addRule({ name: 'Rest', mustContain: 'moss|fern' })
    await core.addFeed(['Reed', 'Moss cam', 'Moss'])
    expect((await core.call('history.page', {})).rows).toMatchObject([
      { title: 'Moss cam', rule: 'Rest' },
      { title: 'Moss', rule: 'Moss' },
    ])
    expect(await core.call('transfers.list', {})).toContainEqual(
      expect.objectContaining({ rule: 'Moss', state: 'paused', savePath: join(core.profile.downloadDir, 'green') }),
    )
    expect((await core.call('articles.list', {})).map(({ read, downloaded }) => [read, downloaded])).toEqual([
      [false, false],
      [true, true],
      [true, true],
    ])
  })

  test('with the switch off nothing is taken, until Run Rules Now takes what is unread', async () => {
    const core = await startCore()
    await core.call('settings.set', { changes: { autoDownload: false } })
    await core.addRule({})
    await core.addFeed(['Read', 'Unread'])
    const [read] = await core.call('articles.list', {})
    await core.call('articles.mark', { ids: [read.id], read: true })
    expect(await core.added()).toEqual([])
    expect(await core.call('rules.run', {})).toMatchObject({ added: 1 })
    expect(await core.call('rules.run', {})).toMatchObject({ added: 0 })
    expect(await core.added()).toEqual(['Unread'])
  })

  test.each([true, false])('the switch counts as %s while that is still being saved', async (autoDownload) => {
    const core = await startCore()
    await core.call('settings.set', { changes: { autoDownload: !autoDownload } })
    await core.addRule({})
    await core.addFeed([])
    const { host, planning } = core.weir.services
    const [open, offer] = [host.openSettingsStore.bind(host), vi.spyOn(planning, 'newStudy')]
    vi.spyOn(host, 'openSettingsStore').mockImplementation(async (folder) => {
      await until(() => offer.mock.calls.length > 0, 'the article to reach the rules')
      return open(folder)
    })
    await Promise.all([core.call('settings.set', { changes: { autoDownload } }), core.refresh(['New'])])
    expect(await core.added()).toEqual(autoDownload ? ['New'] : [])
  })

  test('a rule keeps an edited feed, and is switched off rather than widened when it loses its last', async () => {
    const core = await startCore()
    const [a] = [await core.addFeed([], '/a.xml'), await core.addFeed([], '/b.xml')]
    const { id } = await core.addRule({ feeds: [a.id] })
    await core.call('feeds.edit', { id: a.id, changes: { url: core.site.url('/moved.xml') } })
    core.publish(['From B'], '/b.xml')
    await core.refresh(['From A'], '/moved.xml')
    await core.call('feeds.remove', { id: a.id })
    await core.refresh(['More from B'], '/b.xml')
    expect(await core.added()).toEqual(['From A'])
    expect(await core.call('rules.list', {})).toMatchObject([
      { enabled: false, feeds: [], problem: expect.stringMatching(/no feeds left/) },
    ])
    await expect(core.call('rules.edit', { id, changes: { enabled: true } })).rejects.toThrow(/no feeds/)
  })

  test('a runaway expression takes nothing, is named on its rule, and leaves the others working', async () => {
    const core = await startCore()
    await core.addRule({ useRegex: true, mustContain: '^(a+)+$' })
    await core.addRule({ useRegex: true, mustContain: '(?i)^MOSS' })
    await core.addFeed([`${'a'.repeat(60)}!`, 'aaa', 'Moss'])
    expect(await core.added()).toEqual(['Moss'])
    expect(await core.call('rules.list', {})).toMatchObject([
      { enabled: false, problem: expect.stringMatching(/ran too long/) },
      { enabled: true },
    ])
  })

  test('Save to is filled in with names that cannot leave the folder', async () => {
    const core = await startCore()
    await core.call('settings.set', { changes: { categories: [{ name: 'TV', folder: 'shows' }] } })
    await core.addRule({ name: 'CON', mustContain: 'what', saveTo: '{rule}/{feed}/{show}/Season {season}' })
    await core.addRule({ category: 'TV' })
    await core.addFeed(['Other', 'What: Now? S02E01 720p'], '/feed.xml', { name: '../..' })
    const paths = (await core.call('transfers.list', {})).map(({ savePath }) =>
      savePath.slice(core.profile.downloadDir.length),
    )
    expect(paths.sort()).toEqual(['/_CON/_/What - Now_/Season 02', '/shows'])
  })
})

describe('the smart filter', () => {
  const smart = { smartFilter: true }
  test.each([
    [
      'one rule follows many shows across spellings',
      ['Amber.Harbor.S01E02.1080p-A', 'The Amber Harbor 1x02 720p-B', 'Quiet.Reef.S01E02.720p'],
      [0, 2],
    ],
    [
      'anime numbers count',
      [
        '[Fen] Moss - 05 (1920x1080)',
        '[Oak] Moss - 05 [720p]',
        '[Fen] Moss - 06 (1920x1080)',
        '[Fen] Moss - 06.5 [720p]',
      ],
      [0, 2, 3],
    ],
    ['dates count', ['Ledger 2030 03 04 1080p', 'Ledger.2030.03.04.720p', 'Ledger.2030.03.05.720p'], [0, 2]],
    [
      'a double episode covers both, and is wanted for one',
      ['Reef.S01E01E02.720p', 'Reef.S01E02.720p', 'Reef.S01E02E03.720p'],
      [0, 2],
    ],
    ['a pack is skipped after an episode', ['Reef.S01E01.720p', 'Reef.S01.1080p', 'Reef.S02.1080p'], [0, 2]],
    ['an episode is skipped after the pack', ['Reef.S01.1080p', 'Reef.S01E04.720p', 'Reef.S02E01.720p'], [0, 2]],
    ['a title with no episode passes', ['Paintbox 2021 desktop', 'Paintbox 2021 server'], [0, 1]],
    [
      'a film is taken once, and not from a cinema',
      ['Canyon.2021.HDCAM.x264-A', 'Canyon.2021.1080p.WEB-B', 'Canyon 2021 720p BluRay', 'Canyon.1987.1080p'],
      [1, 3],
    ],
    [
      'a second name is the same show',
      [
        'Koke no Niwa - 02 [1080p]',
        '[B] Koke no Niwa (The Moss Garden) - 02 [1080p]',
        '[C] The Moss Garden - 02 [1080p]',
      ],
      [0],
    ],
    [
      'a season is the same in any script',
      [
        '[A] 苔庭物语第五季 / Moss Garden V - 11 [1080p]',
        '[B] 苔庭物语 / Moss Garden S05 - 11 [1080p]',
        '[C][苔庭物语][Moss Garden V][11][1080p]',
      ],
      [0],
    ],
    [
      'an OVA is taken once, beside the episode of its number',
      ['[A] Kokeniwa - OVA05 [1080p]', '[B] Kokeniwa - OVA05 [1080p]', '[A] Kokeniwa - 05 [1080p]'],
      [0, 2],
    ],
    [
      'a pack that calls itself incomplete keeps nothing out',
      ['Night.Ferry.S05.INCOMPLETE.1080p', 'Night.Ferry.S05E14.1080p'],
      [0, 1],
    ],
    ['a fix is a repeat', ['Reef.S01E05.720p', 'Reef.S01E05.REPACK.720p', 'Reef.S01E05v2.720p'], [0]],
    ['a remake is another show', ['Reef.2005.S01E01.720p', 'Reef.2029.S01E01.720p'], [0, 1]],
  ])('%s', async (_, titles, taken) => {
    expect(await takenBy(smart, titles)).toEqual(taken.map((index) => titles[index]))
    expect(await takenBy(smart, [titles])).toEqual(taken.map((index) => titles[index]))
  })

  test.each([
    [2, 'Otter.GP.2030.Round01.Coast.Race.1080p', 'Otter.GP.2030.Round02.Hills.Race.1080p'],
    [1, 'Otter.GP.2030.Round01.Coast.Race.1080p-A', 'Otter GP 2030 R1 Coast Race SkyFeed 720p-B'],
    [2, 'Otter Band - 2019 - First Album [FLAC]', 'Otter Band - 2019 - Second Album [FLAC]'],
    [1, 'Otter Band - 2019 - First Album [FLAC]', 'Otter Band - 2019 - First Album [MP3 320kbps]'],
    [2, 'Otter Monthly 2030-11 PDF', 'Otter Monthly 2030-12 PDF'],
    [2, 'Otter.GP.2030.12.06.Coast.Qualifying.1080p', 'Otter.GP.2030.12.06.Coast.Race.1080p'],
    [2, 'League.2030.12.25.Otters.vs.Herons.1080p', 'League.2030.12.25.Voles.vs.Herons.1080p'],
    [1, 'League.2030.12.25.Otters.vs.Herons.1080p', 'League 2030-12-25 Herons @ Otters 720p'],
    [2, 'Bake.S01E01.Part.1.1080p', 'Bake.S01E01.Part.2.1080p'],
    [1, 'Bake.S01E09.The.Final.Part.1.1080p', 'Bake.S01E09.720p'],
    [1, 'Late.Show.2030.03.04.First.Guest.1080p', 'Late.Show.2030.03.04.Other.Guest.720p'],
    [1, 'Slate.Mill.2030.Extended.1080p.BluRay-A', 'Slate.Mill.2030.IMAX.720p.WEB-B'],
  ])('with a preference, %i taken of %s and %s', async (count, ...titles) => {
    expect(await takenBy({ ...smart, preferences: ['1080p'] }, [titles.toReversed()])).toHaveLength(count)
  })

  test('each fix is taken once when asked for', async () => {
    const titles = [
      'Reef.S01E05.720p',
      'Reef.S01E05.REPACK.720p-A',
      'Reef.S01E05.REPACK.720p-B',
      'Reef.S01E05.PROPER.720p',
      'Reef.S01E05.1080p',
    ]
    expect(await takenBy({ ...smart, takeFixes: true }, titles)).toEqual([titles[0], titles[1], titles[3]])
  })

  test('its memory can be seen and an entry forgotten', async () => {
    const core = await startCore()
    const { id } = await core.addRule(smart)
    await core.addFeed(['Reef.S01E05.720p'])
    await core.restart()
    const [{ key, label }] = await core.call('rules.episodes', { id })
    expect(label).toBe('Reef, episode 1x05')
    await core.call('rules.forget', { id, key })
    await core.refresh(['Reef.S01E05.1080p'])
    expect(await core.added()).toHaveLength(2)
  })

  test('it holds the last thousand', async () => {
    const core = await startCore()
    const { id } = await core.addRule({ ...smart, notifyOnly: true })
    await core.addFeed(Array.from({ length: REMEMBERED_EPISODES + 5 }, (_, n) => `Reef.S01E${n + 1}.720p`).reverse())
    const remembered = await core.call('rules.episodes', { id })
    expect([remembered.length, remembered.at(-1).label]).toEqual([1000, 'Reef, episode 1x06'])
  })
})

describe('more to ask for', () => {
  const item = (title, fields) => ({ ...itemOf(title), ...fields })
  const ago = (time) => new Date(Date.now() - time)
  test.each([
    [{ maxAgeDays: 2 }, [item('no', { date: ago(3 * DAY) }), item('yes', { date: ago(DAY) })]],
    [
      { minSize: 10 * MIB, maxSize: 20 * MIB },
      [item('small', { size: MIB }), item('big', { size: 30 * MIB }), item('yes', { size: 15 * MIB })],
    ],
    [
      { feedCategories: 'tv hd' },
      [item('no', { categories: ['TV/SD'] }), item('none'), item('yes', { categories: ['Other', 'TV/HD'] })],
    ],
    [
      { descriptionWords: 'english' },
      [
        item('no', { description: '<a href="/english">German</a>' }),
        item('yes', { description: '<b>English</b> audio' }),
      ],
    ],
    [{ episodeFilter: '2x7;' }, [item('Reef S02E70'), item('Reef S02'), item('yes S2E7')]],
  ])('%j', async (rule, items) => expect(await takenBy(rule, [items])).toEqual([items.at(-1).title]))

  test('exclusions hold for every rule', async () => {
    const core = await startCore()
    await core.call('settings.set', { changes: { exclusions: 'cam' } })
    await core.addRule({})
    await core.addFeed(['Canyon CAM', 'Canyon'])
    expect(await core.added()).toEqual(['Canyon'])
  })

  test('an article with too few seeders is taken when it has enough', async () => {
    const core = await startCore()
    await core.addRule({ minSeeders: 5 })
    await core.addFeed([item('Reef', { seeders: 0 })])
    expect(await core.added()).toEqual([])
    await core.refresh([item('Reef', { seeders: 6 })])
    expect(await core.added()).toEqual(['Reef'])
  })

  test('a rule pauses after a match', async () => {
    const arrivals = [9, 5, 1].map((days) => item(`${days} days old`, { date: ago(days * DAY) }))
    expect(await takenBy({ pauseDays: 7 }, arrivals)).toEqual(['9 days old', '1 days old'])
  })

  test('notify only tells once and adds nothing', async () => {
    const core = await startCore()
    const notices = []
    core.weir.subscribe((event) => event.type === 'notice' && notices.push(event.notice))
    await core.addRule({ notifyOnly: true })
    await core.addFeed(['Reef'])
    await core.call('rules.run', {})
    expect(notices).toEqual([{ kind: 'matched', title: 'Reef' }])
    expect(await core.call('transfers.list', {})).toEqual([])
  })

  test('a rule waits for the best across a restart, takes it at once if it comes, and else the best so far', async () => {
    const core = await startCore()
    await core.addRule({ preferences: ['2160p', '1080p', 'KELP'], waitHours: 6 })
    await core.addFeed(['Reef.S01E01.720p-KELP', 'Reef.S01E02.720p-KELP'])
    await core.passTime(3 * HOUR)
    await core.refresh(['Reef.S01E01.1080p-A', 'Reef.S01E01.1080p-KELP', 'Reef.S01E02.2160p-A'])
    expect(await core.added()).toEqual(['Reef.S01E02.2160p-A'])

    await core.restart()
    await core.passTime(2 * HOUR)
    expect(await core.added()).toHaveLength(1)
    await core.passTime(1.1 * HOUR)
    await core.refresh(['Reef.S01E01.2160p-LATE'])
    expect(await core.added()).toEqual(['Reef.S01E02.2160p-A', 'Reef.S01E01.1080p-KELP'])
  })
})

describe('why', () => {
  test('each row of the preview gives its reason, and Why? gives every rule’s', async () => {
    const core = await startCore()
    await core.addRule({ name: 'By KELP', mustContain: 'kelp' })
    const { id, ...rule } = await core.addRule({
      name: 'Reef',
      mustContain: 'reef 1080p',
      mustNotContain: 'german',
      episodeFilter: '1x2-',
      smartFilter: true,
    })
    const { torrent } = makeTorrent('two.mkv', Buffer.from('two'))
    core.site.serve('/2.torrent', torrent)
    await core.addFeed([{ title: 'Reef.S01E02.1080p', torrent: core.site.url('/2.torrent') }])
    await core.call('settings.set', { changes: { autoDownload: false } })
    await core.refresh([
      'Reef.S01E07.720p',
      'Reef.S01E07.GERMAN.1080p',
      'Reef.S01E01.1080p',
      'Reef.S01E06.1080p',
      'Reef.S01E05.1080p-KELP',
      { title: 'Reef.S01E04.1080p' },
      'Reef.S01E03.1080p-B',
      'Reef.S01E03.1080p-A',
      'Reef.S01E02.1080p-B',
    ])
    const idOf = async (filter) => (await core.call('articles.list', { query: { filter } }))[0].id
    await core.call('articles.mark', { ids: [await idOf('E06')], read: true })

    expect(reasons(await core.call('rules.preview', { id, rule }))).toEqual({
      'Reef.S01E02.1080p': expect.stringMatching(/^Already added today/),
      'Reef.S01E02.1080p-B': 'Skipped: episode 1x02 is already taken',
      'Reef.S01E03.1080p-A': `Will be added, to ${core.profile.downloadDir}`,
      'Reef.S01E03.1080p-B': 'Skipped: episode 1x03 comes from another release',
      'Reef.S01E04.1080p': 'Skipped: it has no torrent',
      'Reef.S01E05.1080p-KELP': 'Skipped: the earlier rule “By KELP” takes it',
      'Reef.S01E06.1080p': 'Read, so Run Rules Now skips it',
      'Reef.S01E01.1080p': 'Episode 1x01 is before 1x02',
      'Reef.S01E07.GERMAN.1080p': 'Contains “german”',
      'Reef.S01E07.720p': 'Has no “1080p”',
    })
    expect(await core.call('articles.why', { id: await idOf('E03 -A') })).toMatchObject([
      { rule: 'By KELP', reason: 'Has no “kelp”' },
      { rule: 'Reef', reason: expect.stringMatching(/^Auto-download is off/) },
    ])
    await core.call('rules.run', { id })
    expect(await core.added()).toEqual(['Reef.S01E02.1080p', 'Reef.S01E03.1080p-A'])
  })

  test('a run does exactly what the previews said', async () => {
    const article = fc.record({
      words: fc.tuple(
        fc.constantFrom('Reef', 'Moss'),
        fc.constantFrom('S01E01', 'S01E02', 'S01E01E02', 'S01', '2021'),
        fc.constantFrom('720p', '1080p', 'REPACK.1080p'),
      ),
      hash: fc.option(fc.nat(9), { freq: 8 }),
      hoursOld: fc.nat(72),
      read: fc.nat(5).map((n) => n === 0),
      feed: fc.nat(1),
    })
    const rule = fc.record({
      mustContain: fc.constantFrom('', 'reef', '1080p', 'moss|720p'),
      smartFilter: fc.boolean(),
      takeFixes: fc.boolean(),
      pauseDays: fc.constantFrom(0, 0, 1),
      preferences: fc.constantFrom([], [], ['1080p']),
      waitHours: fc.nat(1),
      notifyOnly: fc.nat(7).map((n) => n === 0),
    })
    await fc.assert(
      fc.asyncProperty(
        fc.array(article, { minLength: 6, maxLength: 14 }),
        fc.array(rule, { minLength: 1, maxLength: 3 }),
        async (articles, drafts) => {
          const core = await startCore()
          const items = articles.map(({ words, hash, hoursOld }, n) => ({
            title: `${words.join('.')}-G${n}`,
            date: new Date(Date.now() - hoursOld * HOUR),
            torrent: hash === null ? undefined : fakeMagnet(hash),
          }))
          for (const feed of [0, 1])
            await core.addFeed(
              items.filter((_, n) => articles[n].feed === feed),
              `/${feed}.xml`,
            )
          const ids = (await core.call('articles.list', {}))
            .filter(({ title }) => articles[title.split('-G')[1]].read)
            .map(({ id }) => id)
          await core.call('articles.mark', { ids, read: true })
          const rules = []
          for (const draft of drafts) rules.push(await core.addRule(draft))

          const previews = await Promise.all(rules.map(({ id, ...rule }) => core.call('rules.preview', { id, rule })))
          const promised = previews.flatMap(({ rows }, n) =>
            rows.filter(({ take }) => take).map(({ title }) => `${rules[n].name} ${title}`),
          )
          await core.call('rules.run', {})
          const taken = (await core.call('history.page', {})).rows.filter(
            ({ status }) => status === 'added' || status === 'duplicate',
          )
          expect(taken.map(({ rule, title }) => `${rule} ${title}`).sort()).toEqual(promised.sort())
        },
      ),
      { seed: 5, numRuns: 40, endOnFailure: true },
    )
  }, 180_000)
})
