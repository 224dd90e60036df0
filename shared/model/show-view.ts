import type { Numbering, Place } from './show'
import type { TakeView } from './take'
import type { Verdict } from './verdict'

export type EpisodeState = 'have' | 'downloading' | 'waiting' | 'missing' | 'late' | 'expected' | 'skipped'

export interface EpisodeView extends Place {
  state: EpisodeState
  /** The transfer that it is coming with. */
  infoHash?: string
  /** Its download stalls or fails, and no other release has taken its place. */
  isStuck?: true
}

/** Something that Weir must be told before it takes a release. */
export interface ShowQuestion {
  /** Of the take that waits for the answer. */
  id: string
  question: string
  /** What makes Weir ask. */
  detail: string
  /** The label of Yes. */
  yes: string
}

export interface ShowView {
  /** A followed show has its rule's id. */
  id: string
  name: string
  names: string[]
  numberings: Numbering[]
  /** False for a show that a smart rule takes among others. */
  isFollowed: boolean
  ruleId: string
  /** What is taken, and when it comes: "1080p · GULL first · Thursdays". */
  summary: string
  /** How it stands, in a few words. */
  status: string
  needsYou: boolean
  /** Nothing new has come for several times the usual wait. */
  isQuiet: boolean
  isSearching: boolean
  questions: ShowQuestion[]
  /** In order. `shows.list` can leave out all but the latest. */
  episodes: EpisodeView[]
  episodeCount: number
  expectedAt: string | null
}

export interface ReleaseView extends Verdict {
  articleId: string
  title: string
  size: number | null
  seeders: number | null
  take: TakeView | null
}

export interface EpisodeDetails extends EpisodeView {
  /** How it stands and why, in a sentence or two. */
  sentence: string
  /** The user has said that they have it, or that it is to be skipped. */
  isMarked: boolean
  releases: ReleaseView[]
}

export interface ShowSearch {
  /** How many shows were searched for. */
  searched: number
  added: number
  /** A sentence for each feed that failed. */
  problems: string[]
}
