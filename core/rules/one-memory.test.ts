import { describe, expect, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { fakeMagnet } from '../../e2e/support/feed-xml'
import { makeTorrent } from '../../e2e/support/torrent'
import { DAY, HOUR } from '../../shared/util/units'

const [SD, HD, FULL, UHD] = [480, 720, 1080, 2160].map((lines) => `Reef.S01E01.${lines}p`)
const smart = (mustContain, more = {}) => ({ mustContain, smartFilter: true, ...more })
const idOf = async (core, filter) => (await core.call('articles.list', { query: { filter } }))[0].id
const failing = (_, response) => response.writeHead(503).end()

test.each([
  ['two rules that overlap take one copy', [smart('reef'), smart('S01')], [[HD], [FULL]], [HD]],
  ['a wide rule counts what a narrow one took', [smart('reef 1080p'), smart('reef')], [[FULL], [HD]], [FULL]],
  [
    'and so does one with an expression',
    [smart('reef 1080p'), smart('^reef', { useRegex: true })],
    [[FULL], [HD]],
    [FULL],
  ],
  ['also when they arrive together', [smart('reef 1080p'), smart('reef')], [[FULL, HD]], [FULL]],
  ['rules for different releases get a copy each', [smart('1080p'), smart('2160p')], [[FULL], [UHD]], [FULL, UHD]],
  [
    'a rule that is not smart still takes a repeat',
    [smart('reef'), { mustContain: '1080p' }],
    [[HD], [FULL]],
    [HD, FULL],
  ],
  ['of several, 1080p is taken', [smart('reef')], [[UHD, FULL, HD, SD]], [FULL]],
  ['or else the nearest', [smart('reef')], [[UHD, HD, SD]], [HD]],
  ['or the one that was taken last', [smart('reef')], [['Reef.S01E00.480p'], [FULL, HD, SD]], ['Reef.S01E00.480p', SD]],
  [
    'a cinema recording is taken if the words ask',
    [smart('canyon cam')],
    [['Canyon.2021.HDCAM']],
    ['Canyon.2021.HDCAM'],
  ],
  ['but not for a word that only looks so', [smart('camden')], [['Camden.2021.HDCAM']], []],
])('%s', async (_, rules, arrivals, taken) => {
  const core = await startCore()
  await core.addFeed([])
  for (const rule of rules) await core.addRule(rule)
  for (const arrival of arrivals) await core.refresh(arrival)
  expect(await core.added()).toEqual(taken)
})

test('a download by hand counts', async () => {
  const core = await startCore()
  await core.addFeed([HD])
  await core.call('articles.download', { ids: [await idOf(core, HD)] })
  await core.addRule(smart('reef 1080p'))
  await core.restart()
  await core.refresh([FULL])
  expect(await core.added()).toEqual([HD])
})

test.each([
  ['From', 'From.S03E02.1080p', ['Far.From.Home.S03E03.1080p'], ['From.S03E03.1080p']],
  ['S W I M', 'S.W.I.M.2017.S07E01.1080p', ['Wim.Sails.S07E02.1080p'], ['SWIM 2017 S07E02 1080p']],
  ['Grey’s Harbor', "Grey's Harbor S01E01 1080p", ['Greys.Harbor.Nights.S01E02.1080p'], ['Greys.Harbor.S01E02.1080p']],
  ['Law & Harbor', 'Law & Harbor S01E01 1080p', ['Law.and.Harbor.SVU.S01E02.1080p'], ['Law.and.Harbor.S01E02.1080p']],
])('a rule for the show %s matches that show', async (show, title, others, own) => {
  const core = await startCore()
  await core.addFeed([...own, ...others, title])
  const { rows } = await core.call('rules.preview', { rule: smart(show, { show }) })
  expect(rows.map((row) => row.title)).toEqual([...own, title])
})

test('a rule that is made from a film takes the chosen release, although choosing it marked it read', async () => {
  const core = await startCore()
  await core.addFeed(['Canyon.2021.1080p.BluRay.REMUX', 'Canyon.2021.1080p.WEB', 'Canyon.2021.1080p.HDCAM'].reverse())
  const chosenId = await idOf(core, 'WEB')
  await core.call('articles.mark', { ids: [chosenId], read: true })
  const { id, ...rule } = await core.addRule(smart('Canyon', { show: 'Canyon' }))
  expect((await core.call('rules.preview', { id, rule, chosenId })).wouldAdd.count).toBe(1)
  await core.call('rules.run', { id, chosenId })
  expect(await core.added()).toEqual(['Canyon.2021.1080p.WEB'])
})

describe('an unfinished download that is removed', () => {
  async function removed() {
    const core = await startCore()
    await core.addRule(smart('reef'))
    await core.addFeed([HD, FULL])
    const [{ infoHash }] = await core.call('transfers.list', {})
    const { openEpisode } = await core.call('transfers.remove', { infoHash, deleteFiles: false })
    expect(openEpisode.label).toBe('Reef, episode 1x01')
    await core.restart()
    return { core, choose: (choice) => core.call('shows.afterRemoval', { takeId: openEpisode.takeId, choice }) }
  }

  test('leaves its episode to a later release, and never returns', async () => {
    const { core } = await removed()
    await core.refresh([
      {
        title: `${FULL}.again`,
        torrent: (await core.call('articles.list', { query: { filter: FULL } }))[0].torrent.url,
      },
    ])
    expect(await core.added()).toEqual([FULL])
    await core.refresh([SD])
    expect(await core.added()).toEqual([FULL, SD])
  })

  test.each([
    ['another', [FULL, HD]],
    ['skip', [FULL]],
  ])('with "%s" gives %j', async (choice, taken) => {
    const { core, choose } = await removed()
    await choose(choice)
    await core.refresh([SD])
    expect(await core.added()).toEqual(taken)
  })
})

describe('a take that waits or has failed', () => {
  async function held() {
    const core = await startCore()
    core.site.serve('/2.torrent', failing)
    const { id } = await core.addRule({ preferences: ['2160p'], waitHours: 2 })
    await core.addFeed([{ title: 'Reef.S01E02.2160p', torrent: core.site.url('/2.torrent') }, FULL])
    core.site.serve('/2.torrent', makeTorrent('two.mkv', Buffer.from('two')).torrent)
    return { core, id }
  }

  test.each([
    ['its rule', ({ call }, id, enabled) => call('rules.edit', { id, changes: { enabled } })],
    ['auto-download', ({ call }, _, autoDownload) => call('settings.set', { changes: { autoDownload } })],
  ])('pauses while %s is off, and then goes on', async (_, turn) => {
    const { core, id } = await held()
    await turn(core, id, false)
    await core.passTime(3 * HOUR)
    expect((await core.call('history.page', {})).rows.map(({ status }) => status).sort()).toEqual(['failed', 'waiting'])
    await turn(core, id, true)
    await core.call('rules.settled', {})
    expect(await core.added()).toHaveLength(2)
  })

  test('is listed by its time, also after it has lost', async () => {
    const { core } = await held()
    await core.passTime(HOUR)
    core.site.serve('/1.torrent', makeTorrent('one.mkv', Buffer.from('one')).torrent)
    await core.refresh([{ title: UHD, torrent: core.site.url('/1.torrent') }])
    const { rows } = await core.call('history.page', {})
    expect(rows.map(({ title, status }) => `${title} ${status}`)).toContain(`${FULL} skipped`)
    expect(rows.map(({ time }) => time)).toEqual(
      rows
        .map(({ time }) => time)
        .sort()
        .reverse(),
    )
  })

  test('is retried to where its mended rule sends it', async () => {
    const core = await startCore()
    const { id } = await core.addRule({})
    await core.weir.services.rules.edit(id, { client: 'gone' })
    await core.addFeed([FULL])
    await core.call('rules.edit', { id, changes: { client: null } })
    const [failed] = (await core.call('history.page', {})).rows
    expect(failed.status).toBe('failed')
    expect(await core.call('history.again', { id: failed.id })).toMatchObject({ status: 'added' })
  })

  test('that the user asked for again is theirs, and is retried', async () => {
    const core = await startCore()
    const serve = () => core.site.serve('/1.torrent', makeTorrent('one.mkv', Buffer.from('one')).torrent)
    serve()
    await core.addRule({})
    await core.addFeed([{ title: FULL, torrent: core.site.url('/1.torrent') }])
    const [{ id, infoHash }] = (await core.call('history.page', {})).rows
    await core.call('transfers.remove', { infoHash, deleteFiles: false })
    core.site.serve('/1.torrent', failing)
    expect(await core.call('history.again', { id })).toMatchObject({ status: 'failed', rule: null })
    serve()
    await core.passTime(DAY / 2)
    expect(await core.call('transfers.list', {})).toMatchObject([{ infoHash, rule: null }])
  })
})

test('a wait that nothing holds yet is named so, and a run begins it', async () => {
  const core = await startCore()
  await core.addFeed([{ title: FULL, torrent: fakeMagnet(1) }])
  const { id, ...rule } = await core.addRule({ preferences: ['2160p'], waitHours: 2 })
  expect(await core.call('rules.preview', { id, rule })).toMatchObject({
    wouldHold: 1,
    rows: [{ reasonCode: 'wait-not-started' }],
  })
  await core.call('rules.run', { id })
  expect(await core.call('rules.preview', { id, rule })).toMatchObject({
    wouldHold: 0,
    rows: [{ reasonCode: 'awaiting-better' }],
  })
  await core.passTime(3 * HOUR)
  expect(await core.added()).toEqual([FULL])
})

test('Why? does not blame the read mark that choosing the article set', async () => {
  const core = await startCore()
  await core.addFeed([FULL])
  await core.addRule(smart('reef'))
  const id = await idOf(core, FULL)
  await core.call('articles.mark', { ids: [id], read: true })
  expect(await core.call('articles.why', { id })).toMatchObject([{ reasonCode: 'before-rule' }])
})
