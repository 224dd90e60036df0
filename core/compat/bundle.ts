import type { Item } from '../../shared/model/article'
import type { FeedDraft } from '../../shared/model/feed'
import type { Rule } from '../../shared/model/rule'
import type { Settings } from '../../shared/model/settings'
import type { FeedStore } from '../articles/feed-store'
import type { Host } from '../platform/host'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { WorkerPool } from '../platform/workers/worker-pool'
import type { RuleStore } from '../rules/rule-store'

/** The parts of Weir that an import goes into. An adapter only reads them. */
export type Destination = {
  settings: SettingsStore
  feeds: FeedStore
  rules: RuleStore
  host: Host
  workers: WorkerPool
}

export interface ImportedFeed extends Partial<FeedDraft> {
  url: string
  /** Makes it a filtered feed of all that these feeds hold. They come before it in the bundle. */
  mergedFrom?: string[]
  articles?: (Item & { read: boolean })[]
}

export interface ImportedRule extends Partial<Omit<Rule, 'id' | 'feeds'>> {
  name: string
  /** By address, whole or with its secrets masked. */
  feedUrls: 'all' | string[]
  /** How the rule behaves differently in Weir. Reported only if the rule is new. */
  remarks?: string[]
}

/** Another tool's files in Weir's own types. An adapter makes one, and changes nothing. */
export interface Bundle {
  /** The torrent client that the user is leaving. What it has handled is never taken, and nothing is imported twice. */
  origin?: { program: string; path: string }
  /** Describes a restriction on that client's traffic which the built-in engine cannot apply, such as an HTTP proxy. */
  boundTo?: string
  feeds?: ImportedFeed[]
  rules?: ImportedRule[]
  /** Categories are added to those that exist. */
  settings?: Partial<Settings>
  notes?: string[]
  programs?: string[]
}
