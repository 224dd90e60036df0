import { makeProfile } from '../e2e/support/profile'
import { startSite } from '../e2e/support/site'
import { bytes, startSwarm } from '../e2e/support/swarm'
import { MIB } from '../shared/util/units'
import type { Course } from './contestant'
import { medianOf } from './measure'
import { downloadWithQbittorrent, measureQbittorrent } from './qbittorrent'
import { figure, type Row, table } from './table'
import { downloadWithWeir, measureWeir } from './weir'
import { measureWindow, type WindowFigures } from './window'
import { type BenchRule, makeRules, serveFeeds } from './workload'

export async function courseOf(feeds: number, ruleCount: number, hosts?: 'many'): Promise<Course> {
  const rules = makeRules(ruleCount)
  return {
    workload: await serveFeeds(feeds, hosts),
    rules,
    wordRule: rules[0] as BenchRule,
    regexRule: rules[2] as BenchRule,
  }
}

export function windowLines({ start, memory, idleCpu, mainStall, coreStall, rendererStall }: WindowFigures): string[] {
  return [
    `Window: start ${figure(start)} s, memory ${figure(memory)} MiB, idle CPU ${(idleCpu * 100).toFixed(1)}%`,
    `Longest stall during a full refresh while scrolling: main process ${figure(mainStall)} s, core ${figure(coreStall)} s, renderer ${figure(rendererStall)} s`,
  ]
}

async function downloads(): Promise<[weir: number, qbittorrent: number]> {
  const [swarm, site] = await Promise.all([startSwarm(), startSite()])
  try {
    const torrent = await swarm.seed('large.bin', bytes(512 * MIB), { pieceLength: MIB })
    site.serve('/large.torrent', torrent.torrent)
    const withQbittorrent = downloadWithQbittorrent(site.url('/large.torrent'))
    return [await medianOf(3, () => downloadWithWeir(torrent)), await medianOf(3, () => withQbittorrent(torrent))]
  } finally {
    await Promise.all([swarm.close(), site.close()])
  }
}

/** `share` of the 200 rules are run in qBittorrent, which needs minutes for all. */
export async function sideBySide(share: number): Promise<void> {
  const [course, profile] = await Promise.all([courseOf(200, 200), makeProfile()])
  try {
    const theirs = await measureQbittorrent(course, share)
    course.workload.rewind()
    const ours = await measureWeir(profile, course)
    const window = await measureWindow(profile, course)
    const rows: Row[] = [
      ['Five new articles in every feed, until stored (s)', ours.daily.seconds, theirs.daily.seconds, 0.2],
      ['Memory 20 s after that (MiB)', ours.daily.memory, theirs.daily.memory, 0.45],
      ['Peak memory during it (MiB)', ours.daily.peak, theirs.daily.peak, 1],
      ['First refresh, until stored (s)', ours.firstRefresh, theirs.firstRefresh, 0.35],
      ['Unchanged refresh (s)', ours.unchangedRefresh, theirs.unchangedRefresh, 0.15],
      ['Start, until articles can be listed (s)', ours.start, theirs.start, 0.35],
      ['Matches of one word rule (s)', ours.wordRule, theirs.wordRule, 0.02],
      ['Matches of one regex rule (s)', ours.regexRule, theirs.regexRule, 0.3],
      [
        'Key press to painted preview, 95th percentile, against its word rule (s)',
        window.keyToPaint,
        theirs.wordRule,
        0.05,
      ],
      ['200 rules over every article (s)', ours.allRules, theirs.allRules, 0.01],
      ['Memory at rest (MiB)', ours.memory, theirs.memory, 0.6],
      ['A 512 MiB download (s)', ...(await downloads()), 1.5],
    ]
    const scaled =
      share < 1 ? `qBittorrent ran ${share * 200} of the rules, and its time is multiplied by ${1 / share}. ` : ''
    const notes = [
      `${scaled}Added: Weir ${ours.added}, qBittorrent ${theirs.added}. Matches of the two rules: Weir ${ours.matches}, qBittorrent ${theirs.matches}.`,
      `weir serve: first matches after a start ${figure(ours.firstMatches)} s, idle CPU ${(ours.idleCpu * 100).toFixed(1)}%`,
      `Unchanged, without validators: ${figure(ours.withoutValidators[0])} s, where the transfer alone takes ${figure(ours.withoutValidators[1])} s`,
      `One new article writes ${figure(ours.written / 1e6)} MB`,
      ...windowLines(window),
    ]
    console.log([...table('qBittorrent', rows), '', ...notes].join('\n'))
  } finally {
    await Promise.all([course.workload.close(), profile.close()])
  }
}
