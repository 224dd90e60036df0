import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { itemOf, startCore } from '../../e2e/support/core'
import { fakeMagnet } from '../../e2e/support/feed-xml'
import { bytes, makeTorrent, startSwarm } from '../../e2e/support/swarm'
import { until } from '../../e2e/support/until'
import { DAY, HOUR, MIB, MINUTE } from '../../shared/util/units'
import { MAX_LOOKING_MS } from '../downloads/engine/dispatcher'

const entries = async ({ call }) => (await call('history.page', {})).rows.reverse()
const failing = (status) => (_, response) => response.writeHead(status).end()

/** An item whose link serves a .torrent of one file. */
function linked({ site }, title, { file = `${title}.mkv`, size = 100 } = {}) {
  const path = `/${encodeURIComponent(title)}.torrent`
  const serve = () => site.serve(path, makeTorrent(file, bytes(size, file)).torrent)
  serve()
  return { title, guid: title, torrent: site.url(path), path, serve }
}

async function removeTransfers({ call }) {
  for (const { infoHash } of await call('transfers.list', {}))
    await call('transfers.remove', { infoHash, deleteFiles: false })
}

describe('once', () => {
  test('in a feed longer than the cap, after the torrents are removed and Weir restarts', async () => {
    const core = await startCore()
    const titles = Array.from({ length: 600 }, (_, n) => `Item ${n}`)
    await core.addRule({})
    await core.addFeed(titles)
    await removeTransfers(core)
    await core.restart()
    await core.refresh(['One more', ...titles])
    expect(await entries(core)).toHaveLength(601)
    expect(await core.call('transfers.list', {})).toHaveLength(1)
  })

  test('after the feed is removed and added again with another passkey and other guids', async () => {
    const core = await startCore()
    await core.addRule({})
    const [same, renamed] = [linked(core, 'Same'), linked(core, 'Renamed')]
    const { id } = await core.addFeed(
      [same, renamed].map((item) => ({ ...item, torrent: `${item.torrent}?passkey=old` })),
    )
    await removeTransfers(core)
    await core.call('feeds.remove', { id })
    await core.addFeed([
      { ...same, guid: 'x', torrent: `${same.torrent}?passkey=new` },
      { ...renamed, guid: 'y', title: 'New name' },
    ])
    expect(await core.call('transfers.list', {})).toEqual([])
    expect(await core.call('articles.list', {})).toMatchObject([{ downloaded: true }, { downloaded: true }])
  })

  test('when two feeds offer one torrent under different names', async () => {
    const core = await startCore()
    await core.addRule({})
    await Promise.all(['A', 'B'].map((name) => core.addFeed([linked(core, name, { file: 'one.mkv' })], `/${name}.xml`)))
    expect((await entries(core)).map(({ status }) => status).sort()).toEqual(['added', 'duplicate'])
    expect(await core.call('transfers.list', {})).toHaveLength(1)
  })

  test('but a topic that returns with a new torrent is offered again', async () => {
    const core = await startCore()
    await core.addRule({ smartFilter: true })
    await core.addFeed([{ guid: 't9', title: 'Reef S01E01-02', torrent: fakeMagnet(1) }])
    await core.refresh([{ guid: 't9', title: 'Reef S01E01-03', torrent: fakeMagnet(2) }])
    expect(await core.added()).toHaveLength(2)
    expect(await core.call('articles.list', {})).toMatchObject([{ updated: true }])
  })

  test('and Download again is the way to have it twice', async () => {
    const core = await startCore()
    await core.addRule({})
    await core.addFeed([linked(core, 'Reef')])
    const [{ id }] = await entries(core)
    await expect(core.call('history.again', { id })).rejects.toThrow(/still in the transfers/)
    await removeTransfers(core)
    expect(await core.call('history.again', { id })).toMatchObject({ status: 'added' })
    expect(await core.call('transfers.list', {})).toHaveLength(1)
  })
})

describe('a take cut short', () => {
  test('while its torrent is being fetched is finished at the next start', async () => {
    const core = await startCore()
    const item = linked(core, 'Reef')
    core.site.serve(item.path, () => {})
    await core.addRule({})
    core.publish([item])
    await core.call('feeds.add', { feed: { url: core.site.url('/feed.xml') } })
    await core.restart(item.serve)
    await core.refresh()
    expect(await entries(core)).toMatchObject([{ status: 'added' }])
  })

  test('between adding and confirming is confirmed, not repeated', async () => {
    const core = await startCore()
    await core.addRule({})
    await core.addFeed(['Reef'])
    await core.restart(async () => {
      for (const name of ['history.jsonl', 'history.jsonl.bak']) {
        const path = join(core.profile.configDir, 'rss', name)
        await writeFile(path, (await readFile(path, 'utf8')).replace(/.*"added".*\n/, ''))
      }
    })
    await removeTransfers(core)
    await core.refresh()
    expect(await entries(core)).toMatchObject([{ status: 'added' }])
    expect(await core.call('transfers.list', {})).toEqual([])
  })
})

describe('a failed take', () => {
  async function failed() {
    const core = await startCore()
    const item = linked(core, 'Reef.S01E01.720p')
    core.site.serve(item.path, failing(503))
    const rule = await core.addRule({ smartFilter: true })
    await core.addFeed([item])
    return { core, item, rule, tries: () => core.site.requests.filter(({ path }) => path === item.path).length }
  }

  test('is shown, backs off across a restart, and is remembered only once it is added', async () => {
    const { core, item, rule, tries } = await failed()
    expect(await entries(core)).toMatchObject([
      { status: 'failed', reason: 'the server answered 503', dueAt: expect.any(String) },
    ])
    expect(await core.call('rules.episodes', { id: rule.id })).toEqual([])
    expect(await core.call('transfers.list', {})).toEqual([])
    await core.passTime(1.1 * MINUTE)
    await core.restart(item.serve)
    await core.passTime(1.1 * MINUTE)
    expect(tries()).toBe(2)
    await core.passTime(1.1 * MINUTE)
    expect(await entries(core)).toMatchObject([{ status: 'added' }])
    expect(await core.call('rules.episodes', { id: rule.id })).toHaveLength(1)
  })

  test('is tried again by a refresh', async () => {
    const { core, item } = await failed()
    item.serve()
    await core.refresh()
    expect(await core.added()).toEqual([item.title])
  })

  test('leaves its episode to another release, and then stands down', async () => {
    const { core, item } = await failed()
    item.serve()
    await core.refresh([linked(core, 'Reef.S01E01.1080p'), item])
    expect(await entries(core)).toMatchObject([{ status: 'skipped' }, { status: 'added', title: 'Reef.S01E01.1080p' }])
  })

  test('gives way to a release that came with it', async () => {
    const core = await startCore()
    await core.addRule({ smartFilter: true })
    await core.addFeed([
      linked(core, 'Reef.S01E01.1080p'),
      { title: 'Reef.S01E01.720p', torrent: core.site.url('/gone.torrent') },
    ])
    expect(await core.added()).toEqual(['Reef.S01E01.1080p'])
  })

  test('is given up after a day, until Retry', async () => {
    const { core, item, tries } = await failed()
    await core.passTime(DAY + HOUR)
    await core.passTime(DAY)
    const [take] = await entries(core)
    expect([take.status, take.dueAt, tries()]).toEqual(['failed', null, 2])
    item.serve()
    expect(await core.call('history.again', { id: take.id })).toMatchObject({ id: take.id, status: 'added' })
  })

  test('says so when a page comes in place of the torrent, and works once the cookie is right', async () => {
    const core = await startCore()
    const { torrent } = makeTorrent('reef.mkv', bytes(100, 1))
    core.site.serve('/1.torrent', ({ headers }, response) =>
      response.end(headers.cookie === 'sid=abc' ? torrent : '<html>Members only</html>'),
    )
    await core.addRule({})
    const { id } = await core.addFeed([{ title: 'Reef', torrent: core.site.url('/1.torrent') }])
    expect(await entries(core)).toMatchObject([{ status: 'failed', reason: 'the site sent a page, not a torrent' }])
    await core.call('feeds.edit', { id, changes: { access: { cookie: 'sid=abc' } } })
    await core.refresh()
    expect(await core.added()).toEqual(['Reef'])
  })

  test('is what a magnet becomes after a day without metadata', async () => {
    const core = await startCore()
    await core.addRule({ smartFilter: true })
    await core.addFeed([linked(core, 'Reef.S01E01.720p'), itemOf('Reef.S01E01.1080p')])
    core.weir.services.transferStore.all()[0].lookingMs = MAX_LOOKING_MS
    core.weir.start()
    await until(async () => (await core.added())[0] === 'Reef.S01E01.720p', 'the other release')
    expect((await entries(core))[0]).toMatchObject({
      status: 'failed',
      dueAt: null,
      reason: expect.stringMatching(/metadata/),
    })
    expect(await core.call('transfers.list', {})).toHaveLength(1)
  })
})

describe('a link is judged by what comes back', () => {
  test.each([
    ['a torrent', makeTorrent('reef.mkv', bytes(100, 1)).torrent, 'added'],
    ['a redirect to a magnet', (_, response) => response.writeHead(302, { location: fakeMagnet(1) }).end(), 'added'],
    ['a page', '<html>Hello</html>', 'refused'],
  ])('%s', async (_, answer, status) => {
    const core = await startCore()
    core.site.serve('/x/9f2', answer)
    await core.addRule({})
    await core.addFeed([{ title: 'Reef', link: core.site.url('/x/9f2') }])
    expect(await entries(core)).toMatchObject([{ status }])
  })
})

describe('a refusal', () => {
  test('stops a fake episode and frees it for the real one, but lets software through', async () => {
    const core = await startCore()
    await core.addRule({ smartFilter: true })
    await core.addFeed([
      linked(core, 'Paintbox 4.2.1 x64 setup', { file: 'setup.exe' }),
      linked(core, 'Canyon.2021.1080p.BluRay', { file: 'Canyon.scr' }),
      linked(core, 'Reef.S01E09.1080p-REAL'),
      linked(core, 'Reef.S01E09.1080p-FAKE', { file: 'Reef.S01E09.mkv.lnk' }),
    ])
    expect((await entries(core)).map(({ status }) => status)).toEqual(['refused', 'refused', 'added', 'added'])
  })

  test('checks an unstated size once the torrent tells it', async () => {
    const core = await startCore()
    await core.addRule({ minSize: MIB })
    await core.addFeed([linked(core, 'Big', { size: 2 * MIB }), linked(core, 'Small')])
    expect(await entries(core)).toMatchObject([
      { status: 'refused', reason: expect.stringMatching(/below the minimum/) },
      { status: 'added' },
    ])
  })

  test('of a magnet comes before any payload', async () => {
    const [core, swarm] = await Promise.all([startCore(), startSwarm()])
    onTestFinished(swarm.close)
    const [fake, real] = [
      await swarm.seed('Reef.S01E09.mkv.lnk', bytes(MIB, 1)),
      await swarm.seed('Reef.S01E09.mkv', bytes(MIB, 2)),
    ]
    await core.addRule({ smartFilter: true })
    await core.addFeed([
      { title: 'Reef.S01E09.720p', torrent: real.magnet },
      { title: 'Reef.S01E09.1080p', torrent: fake.magnet },
    ])
    core.weir.start()
    await until(async () => (await core.call('transfers.list', {}))[0]?.progress === 1, 'the real episode')
    expect((await entries(core)).map(({ status }) => status)).toEqual(['refused', 'added'])
    expect(await readdir(core.profile.downloadDir)).toEqual([real.name])
    expect(await swarm.uploaded(fake.infoHash)).toBe(0)
  })
})
