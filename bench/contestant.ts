import type { Torrent } from '../e2e/support/torrent'
import type { BenchRule, Workload } from './workload'

export interface Course {
  workload: Workload
  rules: BenchRule[]
  /** A rule in words and one as a regular expression, whose matches are timed. */
  wordRule: BenchRule
  regexRule: BenchRule
}

/** Seconds, but for memory, which is in MiB. */
export interface Figures {
  firstRefresh: number
  unchangedRefresh: number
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
