import { once } from 'node:events'
import { watch } from 'node:fs'
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises'
import { join, relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { rss } from '../support/feed-xml'
import { makeProfile } from '../support/profile'
import { startServe } from '../support/serve'
import { startSite } from '../support/site'
import { stopProcess } from '../support/stop-process'
import { bytes, startSwarm } from '../support/swarm'
import { until } from '../support/until'
import { dice, isFull } from './depth'

const ROUNDS = isFull ? 40 : 2
const EPISODES = [1, 2, 3, 4, 5, 6]

async function filesIn(dir) {
  const entries = await readdir(dir, { recursive: true, withFileTypes: true })
  return entries.flatMap((one) => (one.isFile() ? relative(dir, join(one.parentPath, one.name)) : [])).sort()
}

test.each(['linked', 'copied'])(
  'a kill while packs and their fixes are %s leaves each episode in the library once, and never in part',
  async (how) => {
    const parts = await Promise.all([makeProfile(), startSite(), startSwarm()])
    const [profile, site, swarm] = parts
    const library = await mkdtemp(join(how === 'linked' ? profile.dir : '/dev/shm', 'weir-library-'))
    onTestFinished(() => Promise.all([rm(library, { recursive: true }), ...parts.map((part) => part.close())]))
    const roll = dice()
    site.serve('/tv.xml', rss('TV', []))
    let served = await startServe(profile)
    await served.call('settings.set', { changes: { autoDownload: true, libraryDir: library, minFreeSpace: 0 } })
    await served.call('rules.add', { rule: { name: 'Reef', mustContain: 'reef', smartFilter: true, takeFixes: true } })
    await served.call('feeds.add', { feed: { url: site.url('/tv.xml') } })
    const pathOf = (season, number) =>
      `Reef/Season ${`${season}`.padStart(2, '0')}/Reef - S${`${season}`.padStart(2, '0')}E0${number}.mkv`
    const contentOf = (season, number, fix) => bytes(100_000, `${season} ${number} ${fix}`)
    let cutShort = 0

    for (let round = 0; round < ROUNDS; round++) {
      const [season, fix] = [Math.floor(round / 2) + 1, round % 2 ? '.REPACK' : '']
      const title = `Reef.S${`${season}`.padStart(2, '0')}${fix}.1080p-GULL`
      const files = Object.fromEntries(EPISODES.map((n) => [`Reef.S${season}E0${n}.mkv`, contentOf(season, n, fix)]))
      site.serve(`/${round}.torrent`, (await swarm.seed(title, files)).torrent)
      site.serve('/tv.xml', rss('TV', [{ title, guid: title, torrent: site.url(`/${round}.torrent`) }]))

      // The folder in which the placing first makes something.
      const watcher = watch(fix ? join(library, pathOf(season, 1), '..') : season > 1 ? join(library, 'Reef') : library)
      const hasBegun = once(watcher, 'change', { signal: AbortSignal.timeout(60_000) })
      await served.call('feeds.refresh', {})
      await hasBegun.finally(() => watcher.close())
      await sleep(roll() * 8)
      await stopProcess(served.process, 'SIGKILL')

      const read = () => Promise.all(EPISODES.map((n) => readFile(join(library, pathOf(season, n))).catch(() => null)))
      const areAllNew = (found) => found.every((one, at) => one?.equals(contentOf(season, at + 1, fix)))
      const found = await read()
      const isWhole = (one, at) => !one || ['', fix].some((kind) => one.equals(contentOf(season, at + 1, kind)))
      expect(found.map(isWhole)).not.toContain(false)
      if (!areAllNew(found)) cutShort++

      served = await startServe(profile)
      await until(async () => areAllNew(await read()), `${title} to be placed`)
      await served.call('library.settled', {})
    }

    const seasons = Array.from({ length: ROUNDS / 2 }, (_, at) => at + 1)
    const all = await filesIn(library)
    const kept = all.filter((path) => path.startsWith('.weir-replaced'))
    expect(all.filter((path) => !kept.includes(path))).toEqual(
      seasons.flatMap((s) => EPISODES.map((n) => pathOf(s, n))),
    )
    expect(kept.filter((path) => path.endsWith('.mkv'))).toHaveLength(seasons.length * EPISODES.length)
    expect(await served.call('library.list', { unplacedOnly: true })).toEqual([])
    expect(cutShort, 'some kills to fall before the last file').toBeGreaterThan(0)
  },
  3_600_000,
)
