import type { Item } from '../../shared/article'
import type { FeedDraft } from '../../shared/feed'
import type { Rule } from '../../shared/rule'
import type { Settings } from '../../shared/settings'

export interface ImportedFeed extends Partial<FeedDraft> {
  url: string
  articles?: (Item & { read: boolean })[]
}

export interface ImportedRule extends Partial<Omit<Rule, 'id' | 'feeds'>> {
  name: string
  /** By address, whole or with its secrets masked. */
  feedUrls: 'all' | string[]
}

/** Another tool's files in Weir's own types. An adapter makes one, and changes nothing. */
export interface Bundle {
  feeds?: ImportedFeed[]
  rules?: ImportedRule[]
  /** Categories are added to those that exist. */
  settings?: Partial<Settings>
  notes?: string[]
  programs?: string[]
}
