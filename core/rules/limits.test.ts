import { describe, expect, test, vi } from 'vitest'
import { type Core, itemOf, startCore } from '../../e2e/support/core'
import { startEngine } from '../../e2e/support/engine'
import { rss } from '../../e2e/support/feed-xml'
import { follow, sendToWatchFolder, statesOf } from '../../e2e/support/shows'
import { bytes, makeTorrent } from '../../e2e/support/swarm'
import { until } from '../../e2e/support/until'
import { DAY, GIB, HOUR, MIB } from '../../shared/util/units'

const episode = (number: number, tail = '1080p'): string => `Reef.S01E${String(number).padStart(2, '0')}.${tail}`
const episodes = (...numbers: number[]): string[] => numbers.map((number) => episode(number))
const sized = (title: string, gib: number) => ({ ...itemOf(title), size: gib * GIB })
const counted = (title: string, factor: number) => ({
  ...itemOf(title),
  extra: `<torznab:attr name="downloadvolumefactor" value="${factor}"/>`,
})

function torrentItem({ site }: Core, title: string, size: number, file = `${title}.mkv`) {
  site.serve(`/${title}.torrent`, makeTorrent(file, bytes(size, title.length)).torrent)
  return { title, guid: title, torrent: site.url(`/${title}.torrent`) }
}

async function why({ call }: Core, title: string): Promise<string> {
  const article = (await call('articles.list', {})).find((one) => one.title === title)
  return (await call('articles.why', { id: article.id }))[0].reason
}

async function waiting({ call }: Core): Promise<string[]> {
  const { rows } = await call('history.page', {})
  return rows.flatMap(({ status, title, reasonCode }) => (status === 'waiting' ? `${title} ${reasonCode}` : [])).sort()
}

describe('freeleech only', () => {
  test('unknown is not free, and an article is taken when it becomes free', async () => {
    const core = await startCore()
    await core.addRule({ freeleechOnly: true })
    await core.addFeed([counted('Free', 0), counted('Half', 0.5), 'Silent'])
    expect(await core.added()).toEqual(['Free'])
    expect(await why(core, 'Half')).toBe('Waiting for freeleech: it is not free now')
    expect(await why(core, 'Silent')).toBe('Waiting for freeleech: the feed does not say that it is free')
    await core.restart()
    await core.refresh([counted('Free', 0), counted('Half', 0), 'Silent'])
    expect(await core.added()).toEqual(['Free', 'Half'])
  })

  test('an article that Weir no longer has is not waited for', async () => {
    const core = await startCore()
    await core.addRule({ freeleechOnly: true })
    const { id } = await core.addFeed(['Gone'])
    await core.addFeed(['Kept'], '/other.xml')
    await core.call('feeds.remove', { id })
    await core.passTime(2 * HOUR)
    await core.refresh()
    expect(core.weir.services.history.open().map(({ article }) => article.title)).toEqual(['Kept'])
  })

  test('a preferred release that is not free does not keep out a free one', async () => {
    const core = await startCore()
    await core.addRule({ freeleechOnly: true, preferences: ['1080p'] })
    await core.addFeed([counted(episode(1), 1), counted(episode(1, '720p'), 0)])
    await core.refresh([counted(episode(1), 0), counted(episode(1, '720p'), 0)])
    expect(await core.added()).toEqual([episode(1, '720p')])
  })
})

describe('at most N a day', () => {
  test('a batch goes oldest episode first, as the preview says, and on after a restart', async () => {
    const core = await startCore()
    await core.addFeed(episodes(3, 9, 1, 7, 10, 2, 5, 4, 8, 6))
    const rule = await core.addRule({ maxPerDay: 3, smartFilter: true })
    const { rows } = await core.call('rules.preview', { rule, id: rule.id })
    expect(rows.flatMap(({ take, title }) => (take ? title : [])).sort()).toEqual(episodes(1, 2, 3))
    expect(rows.filter(({ reasonCode }) => reasonCode === 'daily-limit')).toHaveLength(7)

    await core.call('rules.run', {})
    await core.call('rules.run', {})
    await core.passTime(23 * HOUR)
    expect((await core.added()).sort()).toEqual(episodes(1, 2, 3))
    expect(await why(core, episode(4))).toBe('Waiting for its turn under the rule’s limit of 3 a day')
    await core.restart()
    await core.passTime(2 * HOUR)
    expect((await core.added()).sort()).toEqual(episodes(1, 2, 3, 4, 5, 6))
    await core.passTime(5 * DAY)
    expect(await waiting(core)).toEqual([`${episode(10)} daily-limit`])
  })

  test('a long queue is not written again whenever a turn comes late', async () => {
    const core = await startCore()
    await sendToWatchFolder(core)
    await core.addRule({ maxPerDay: 1 })
    await core.addFeed(Array.from({ length: 200 }, (_, n) => `Kelp number ${n}`))
    const writes = vi.spyOn(core.weir.services.history, 'move')
    for (let day = 0; day < 4; day++) await core.passTime(DAY + 3 * HOUR)
    expect(await core.added()).toHaveLength(5)
    expect(writes.mock.calls.length).toBeLessThan(40)
  })

  test('what fails or is refused does not count', async () => {
    const core = await startCore()
    await core.addRule({ maxPerDay: 2 })
    const dead = { title: episode(1), torrent: core.site.url('/gone.torrent') }
    await core.addFeed([...episodes(5, 4, 3), torrentItem(core, episode(2), 100, 'Reef.mkv.exe'), dead])
    expect((await core.added()).sort()).toEqual(episodes(3, 4))
  })

  test('it does not hold a later rule back', async () => {
    const core = await startCore()
    await core.addRule({ maxPerDay: 1 })
    await core.addRule({ mustContain: 'Moss' })
    await core.addFeed(['Moss', 'Kelp', 'Fern'])
    expect((await core.added()).sort()).toEqual(['Fern', 'Moss'])
    expect(await waiting(core)).toEqual(['Kelp daily-limit'])
  })

  test('a followed show takes the best release of each episode in turn', async () => {
    const core = await startCore()
    await sendToWatchFolder(core)
    await core.addFeed([1, 2, 3].flatMap((number) => [episode(number), episode(number, '720p')]))
    await follow(core, episode(1), { from: 'all', resolutions: [1080, 720] }, { maxPerDay: 1 })
    expect(await statesOf(core)).toEqual(['1x01 have', '1x02 waiting', '1x03 waiting'])
    await core.passTime(DAY + HOUR)
    expect(await core.added()).toEqual(episodes(1, 2))
  })
})

describe('a weekly budget', () => {
  test('a long queue is spread over the weeks, and is not written again whenever there is room', async () => {
    const core = await startCore()
    await sendToWatchFolder(core)
    await core.addRule({})
    const items = Array.from({ length: 200 }, (_, n) => sized(`Kelp number ${n}`, 1))
    await core.addFeed(items, '/feed.xml', { weeklyBudget: GIB })
    const writes = vi.spyOn(core.weir.services.history, 'move')
    for (let week = 0; week < 4; week++) await core.passTime(7 * DAY + HOUR)
    expect(await core.added()).toHaveLength(5)
    expect(writes.mock.calls.length).toBeLessThan(40)
  })

  test('what does not fit waits a week, and what never can is taken if the budget is raised', async () => {
    const core = await startCore()
    await core.addRule({})
    const items = [sized('Small', 1), sized('Huge', 11), sized('Second', 6), sized('First', 6)]
    const { id } = await core.addFeed(items, '/feed.xml', { weeklyBudget: 10 * GIB, name: 'Tracker' })
    expect((await core.added()).sort()).toEqual(['First', 'Small'])
    expect(await why(core, 'Second')).toBe('Waiting for 6.0 GB of room in the weekly budget of Tracker (10 GB)')
    expect(await why(core, 'Huge')).toBe('At 11 GB it is larger than the whole weekly budget of Tracker (10 GB)')
    await core.passTime(6 * DAY)
    expect(await core.added()).toHaveLength(2)
    await core.passTime(DAY + HOUR)
    expect((await core.added()).at(-1)).toBe('Second')
    await core.call('feeds.edit', { id, changes: { weeklyBudget: 17 * GIB } })
    await core.call('rules.settled', {})
    expect((await core.added()).at(-1)).toBe('Huge')
  })

  test('the torrent’s own size counts where the feed gives none or too little, and it is fetched once', async () => {
    const core = await startCore()
    await core.addRule({})
    const [a, b, c] = ['A', 'BB', 'CCC'].map((title) => torrentItem(core, title, 2 * MIB))
    await core.addFeed([b, a], '/feed.xml', { weeklyBudget: 3 * MIB })
    await core.refresh([{ ...c, size: MIB / 2 }, b, a])
    expect(await core.added()).toEqual(['A'])
    expect(await waiting(core)).toEqual(['BB weekly-budget', 'CCC weekly-budget'])
    core.site.serve('/BB.torrent', 'This link has been used')
    await core.restart()
    await core.passTime(7 * DAY + HOUR)
    expect(await core.added()).toEqual(['A', 'BB'])
  })

  test('a magnet that turns out too large is put back, and Download now overrides the budget', async () => {
    const { core, swarm, reaches, call, listing } = await startEngine()
    const film = await swarm.seed('film.mkv', bytes(2 * MIB, 1))
    await core.addRule({})
    const items = [{ title: 'Film', torrent: film.magnet.replace(/&xl=\d+/, '') }]
    await core.addFeed(items, '/feed.xml', { weeklyBudget: MIB })
    await until(async () => (await waiting(core)).includes('Film over-whole-budget'), 'the magnet to be put back')
    await until(async () => (await call('transfers.list', {})).length === 0, 'its transfer to go')
    expect(await listing()).toEqual([])
    await call('history.again', { id: (await call('history.page', {})).rows[0].id })
    await reaches(film, ({ progress }) => progress === 1)
  })

  test('a filtered feed spends its source’s budget', async () => {
    const core = await startCore()
    const { id: feedId } = await core.addFeed([], '/feed.xml', { weeklyBudget: 10 * GIB })
    const source = { kind: 'filtered', sets: [{ sources: [{ feedId }], blocks: [[]] }] }
    const { id } = await core.call('feeds.add', { feed: { name: 'Filtered', source } })
    await core.addRule({ feeds: [id] })
    await core.refresh([sized('Second', 6), sized('First', 6)])
    await until(async () => (await waiting(core)).includes('Second weekly-budget'), 'the second to wait')
    expect(await core.added()).toEqual(['First'])
  })

  test('what a search finds spends its feed’s budget, and waits its turn across a restart', async () => {
    const core = await startCore()
    await sendToWatchFolder(core)
    core.site.serve('/find', rss('Found', [sized(episode(2), 4), sized(episode(1), 4)]))
    const draft = { weeklyBudget: 10 * GIB, searchUrl: core.site.url('/find?q={query}') }
    await core.addFeed([sized(episode(3), 4)], '/feed.xml', draft)
    await follow(core, episode(3), { from: 'all' })
    await until(async () => (await waiting(core)).length > 0, 'a found episode to wait')
    await core.restart()
    expect(await statesOf(core)).toEqual(['1x01 have', '1x02 waiting', '1x03 have'])
    await core.passTime(7 * DAY + HOUR)
    expect((await core.added()).sort()).toEqual(episodes(1, 2, 3))
  })

  test('another feed may bring an episode that is over the budget', async () => {
    const core = await startCore()
    await core.addRule({ preferences: ['1080p'] })
    await core.addFeed([sized(episode(2), 6), sized(episode(1), 6)], '/feed.xml', { weeklyBudget: 10 * GIB })
    await core.addFeed([sized(episode(2, '720p'), 6)], '/other.xml')
    expect(await core.added()).toEqual([episode(1), episode(2, '720p')])
  })

  test('a show does not begin after an episode that waits', async () => {
    const core = await startCore()
    await sendToWatchFolder(core)
    await core.addRule({ mustContain: 'Film' })
    await core.addFeed([sized('Film', 6)], '/feed.xml', { weeklyBudget: 10 * GIB })
    await follow(core, 'Reef')
    await core.refresh([sized(episode(2), 1), sized(episode(1), 6)])
    await core.passTime(7 * DAY + HOUR)
    expect(await core.added()).toEqual(['Film', episode(2), episode(1)])
  })
})

test('the command sets and lifts each limit, and one-off commands take what is let through', async () => {
  const core = await startCore()
  const { profile, site } = core
  await core.restart(async () => {
    const free = (title: string) => ({ ...counted(title, 0), size: GIB })
    site.serve('/feed.xml', rss('Tracker', [sized('Paid', 1), free('Third'), free('Second'), free('First')]))
    await profile.json('rule', 'add', 'All', '--freeleech', '--max-per-day', '1')
    for (const [command, count] of [
      [['feed', 'add', site.url('/feed.xml'), '--weekly-budget', '2 GB'], 1],
      [['refresh'], 1],
      [['rule', 'edit', 'All', '--max-per-day', '0'], 2],
      [['feed', 'edit', 'Tracker', '--weekly-budget', 'off'], 3],
      [['rule', 'edit', 'All', '--no-freeleech'], 4],
    ]) {
      await profile.json(...command)
      expect(await profile.json('transfer', 'list'), command.join(' ')).toHaveLength(count)
    }
  })
}, 60_000)
