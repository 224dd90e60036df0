import * as z from 'zod'
import { check } from '../../shared/api/contract'
import type { Export } from '../../shared/model/imports'
import { episodeSchema, ruleDraftSchema } from '../../shared/model/rule'
import { rememberedBy } from '../../shared/rules/episode-memory'
import type { FeedStore } from '../articles/feed-store'
import { isStored, type Migrations, versionAfter, versionOf } from '../platform/storage/format'
import { readJsonFile } from '../platform/storage/read-input'
import type { RuleStore } from '../rules/rule-store'
import type { History } from '../takes/history'
import type { Bundle } from './bundle'
import { maskedNames } from './masked-feeds'
import { bundleOfRules } from './qbittorrent/profile'
import { holdsRules } from './qbittorrent/rule-file'

/** Format 2 adds a rule's show, without which the rule would take everything. */
const MIGRATIONS: Migrations = [(older) => older]

const datedSchema = episodeSchema.extend({ date: z.iso.date('must be written as 2030-03-04').nullable().default(null) })
const exportSchema = z.object({
  weirRules: z.array(
    ruleDraftSchema.extend({ name: z.string().min(1), episodes: z.array(datedSchema).default([]) }),
    'is missing: these are not rules from Weir or qBittorrent',
  ),
})

export async function importRules(path: string): Promise<Bundle> {
  const content = await readJsonFile(path)
  if (holdsRules(content)) return bundleOfRules(path, content)
  if (isStored(content)) versionOf(path, content, MIGRATIONS)
  const rules = check(exportSchema, content).weirRules
  return {
    rules: rules.map(({ feeds, episodes, ...rule }) => ({ ...rule, feedUrls: feeds, importedEpisodes: episodes })),
  }
}

/** Feeds are named by their masked addresses, so the file holds no passkey. */
export function exportRules({
  rules,
  feeds,
  history,
}: {
  rules: RuleStore
  feeds: FeedStore
  history: History
}): Export {
  const names = maskedNames(feeds.all)
  const weirRules = rules.all.map((rule) => ({
    ...ruleDraftSchema.parse(rule),
    feeds: rule.feeds === 'all' ? 'all' : rule.feeds.map((id) => names.get(id) ?? ''),
    episodes: rememberedBy(rule, history.takesBy(rule.id))
      .map(({ episode }) => episode)
      .reverse(),
  }))
  // An older Weir can read the rules unless one has a show.
  const version = versionAfter(rules.all.some(({ show }) => show) ? MIGRATIONS : [])
  return { text: `${JSON.stringify({ version, weirRules }, null, 2)}\n`, warning: null }
}
