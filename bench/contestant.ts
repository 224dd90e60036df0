import { setTimeout as sleep } from 'node:timers/promises'
import type { Torrent } from '../e2e/support/torrent'
import { memoryOf, percentile, watchPeak } from './measure'
import type { BenchRule, Workload } from './workload'

export interface Course {
  workload: Workload
  rules: BenchRule[]
  /** A rule in words and one as a regular expression, whose matches are timed. */
  wordRule: BenchRule
  regexRule: BenchRule
}

/** A refresh in which every feed has a few new articles. The peak is from its start until the memory is read. */
export interface Daily {
  seconds: number
  memory: number
  peak: number
}

/** Seconds, but for memory, which is in MiB. */
export interface Figures {
  firstRefresh: number
  unchangedRefresh: number
  daily: Daily
  start: number
  wordRule: number
  regexRule: number
  memory: number
  allRules: number
  /** What it found and did, to show that both did the same work. */
  matches: number[]
  added: number
}

export type Download = (torrent: Torrent) => Promise<number>

/** Long enough for worker threads to end, and for V8 to finish collecting what the work left behind. */
export const REST_MS = 45_000

const NEW_ARTICLES = 5
const AFTER_DAILY_MS = 20_000

/** The medians of three such refreshes. `timeRefresh` gives its seconds. */
export async function measureDaily(
  workload: Workload,
  pid: number,
  timeRefresh: () => Promise<number>,
): Promise<Daily> {
  const runs: Daily[] = []
  while (runs.length < 3) {
    workload.advance(NEW_ARTICLES)
    const peakSince = watchPeak(pid)
    const seconds = await timeRefresh()
    await sleep(AFTER_DAILY_MS)
    runs.push({ seconds, memory: memoryOf(pid), peak: peakSince() })
  }
  const median = (key: keyof Daily): number =>
    percentile(
      runs.map((run) => run[key]),
      0.5,
    )
  return { seconds: median('seconds'), memory: median('memory'), peak: median('peak') }
}
