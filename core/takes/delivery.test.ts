import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { bytes, makeTorrent, startSwarm } from '../../e2e/support/swarm'
import { until } from '../../e2e/support/until'
import { takeLabel } from '../../shared/model/take-words'
import { MIB } from '../../shared/util/units'

const labels = async ({ call }) => (await call('history.page', {})).rows.map(takeLabel)
const transferOf = async ({ call }) => (await call('transfers.list', {}))[0]

/** Two feeds offer one torrent under two titles, so that one take is a duplicate of the other. */
async function takeTwice(core, { torrent }, rule = {}) {
  await core.addRule(rule)
  for (const name of ['A', 'B']) {
    core.site.serve(`/${name}.torrent`, torrent)
    await core.addFeed([{ title: name, torrent: core.site.url(`/${name}.torrent`) }], `/${name}.xml`)
  }
}

function rewriteHistory(core, change) {
  return core.restart(async () => {
    const path = join(core.profile.configDir, 'rss', 'history.jsonl')
    const lines = (await readFile(path, 'utf8')).trim().split('\n')
    const records = change(lines.map((line) => JSON.parse(line)))
    await writeFile(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''))
    await rm(`${path}.bak`)
  })
}

/** The history as 0.1 wrote it. */
const inFormat1 = ([, ...records]) => [{ version: 1 }, ...records.map(({ ending, ...record }) => record)]

test('a transfer that is removed part-way is "Removed unfinished" everywhere, until it is downloaded again', async () => {
  const [core, swarm] = await Promise.all([startCore(), startSwarm()])
  onTestFinished(swarm.close)
  const film = await swarm.seed('film.mkv', bytes(4 * MIB))
  await swarm.limitUpload(200_000)
  await takeTwice(core, film)
  core.weir.start()
  await until(async () => (await transferOf(core)).progress > 0, 'the first pieces')
  expect(await labels(core)).toEqual(['Duplicate', 'Added'])
  await core.call('transfers.remove', { infoHash: film.infoHash, deleteFiles: true })

  const articles = await core.call('articles.list', {})
  expect(articles).toMatchObject(Array(2).fill({ downloaded: true, take: { delivery: 'removed' } }))
  const { rows } = await core.call('articles.page', { query: {}, offset: 0, limit: 9 })
  expect(rows.map(({ delivery }) => delivery)).toEqual(['removed', 'removed'])
  expect(await core.call('articles.why', { id: articles[0].id })).toMatchObject([
    { reason: expect.stringMatching(/^Removed unfinished/) },
  ])
  expect((await core.call('history.page', { filter: 'unfinished' })).total).toBe(2)
  await core.restart(async () => {
    expect((await core.profile.weir('history')).stdout.match(/Removed unfinished/g)).toHaveLength(2)
    expect((await core.profile.weir('article', 'list')).stdout.match(/removed unfinished/g)).toHaveLength(2)
  })

  await swarm.limitUpload(0)
  core.weir.start()
  await core.call('history.again', { id: articles[0].take.id })
  await until(async () => (await labels(core))[0] === 'Finished', 'the finish')
  await core.call('transfers.remove', { infoHash: film.infoHash, deleteFiles: false })
  expect(await labels(core)).toEqual(['Finished', 'Finished', 'Removed unfinished'])
})

test('a finish that a crash kept out of the history is recorded at the next start', async () => {
  const [core, swarm] = await Promise.all([startCore(), startSwarm()])
  onTestFinished(swarm.close)
  await takeTwice(core, await swarm.seed('film.mkv', bytes(MIB)))
  core.weir.start()
  await until(async () => (await labels(core))[0] === 'Finished', 'the finish')
  await rewriteHistory(core, (records) => records.filter(({ finishedAt }) => !finishedAt))
  expect(await labels(core)).toEqual(['Finished', 'Finished'])
})

test('a removal that a crash cut short leaves the take as added', async () => {
  const core = await startCore()
  await takeTwice(core, makeTorrent('film.mkv', bytes(100)))
  const { taker, transferStore } = core.weir.services
  await taker.removed(transferStore.all()[0])
  await core.restart()
  expect(await labels(core)).toEqual(['Duplicate', 'Added'])
})

test('a removal that 0.1 did not record is found at the next start', async () => {
  const core = await startCore()
  const film = makeTorrent('film.mkv', bytes(100))
  await takeTwice(core, film)
  await core.call('transfers.remove', { infoHash: film.infoHash, deleteFiles: false })
  await rewriteHistory(core, inFormat1)
  expect(await labels(core)).toEqual(['Removed unfinished', 'Removed unfinished'])
  expect(core.alerts).toEqual([])
})

test('a refusal that 0.1 overwrote with a confirmation is a refusal again', async () => {
  const core = await startCore()
  await core.addRule({})
  await core.addFeed(['Reef.S01E09.1080p'])
  await rewriteHistory(core, (records) =>
    inFormat1(records).flatMap((record) =>
      record.status === 'added' ? [{ id: record.id, status: 'refused', reason: 'a fake' }, record] : record,
    ),
  )
  expect((await core.call('history.page', {})).rows).toMatchObject([{ status: 'refused', reason: 'a fake' }])
})

test('what went to a watch folder is "Handed over", also once removed and in a history from 0.1', async () => {
  const core = await startCore()
  const folder = join(core.profile.dir, 'watch')
  await mkdir(folder)
  await core.call('clients.add', { client: { name: 'drop', type: 'folder', url: folder } })
  const film = makeTorrent('film.mkv', bytes(100))
  await takeTwice(core, film, { client: 'drop' })
  expect(await labels(core)).toEqual(['Handed over', 'Handed over'])
  await core.call('transfers.remove', { infoHash: film.infoHash, deleteFiles: false })
  expect(await labels(core)).toEqual(['Handed over', 'Handed over'])
  await rewriteHistory(core, inFormat1)
  expect(await labels(core)).toEqual(['Handed over', 'Handed over'])
})
