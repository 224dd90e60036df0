import type { Article, ItemView } from './article'
import type { TakeView } from './take'
import type { RuleVerdict } from './verdict'

export interface ArticleView extends ItemView {
  id: string
  feedId: string
  read: boolean
  updated: boolean
  downloaded: boolean
  /** The article names no torrent, but Download would try its link. */
  linkMayBeTorrent: boolean
  /** The article's take, if it has one. */
  take: TakeView | null
  /** For a search's result: what the rules make of it, or null if none matches. */
  verdict?: RuleVerdict | null
}

/** The releases of one episode. Closed, they are one row; open, each has a row, and the first holds the handle. */
export interface RowGroup {
  key: string
  show: string
  /** Such as "1x03", "season 2" or a film's year. */
  episode: string
  ids: string[]
  isOpen: boolean
}

export interface ArticleRow extends Article {
  /** Highest first. A closed group has those of all its releases. */
  resolutions: number[]
  releaseGroups: string[]
  group?: RowGroup
  takeStatus: TakeView['status'] | null
  delivery: TakeView['delivery']
  /** The info-hash that its torrent was added under. */
  addedHash: string | null
  verdict?: ArticleView['verdict']
}

export interface ArticlePage {
  total: number
  offset: number
  rows: ArticleRow[]
  /** How far the anchor row has moved since the caller saw it. */
  shift: number
  /** Where the cursor's article is now, or -1. */
  cursorIndex: number
}
