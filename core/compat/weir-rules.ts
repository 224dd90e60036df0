import * as z from 'zod'
import { check } from '../../shared/api/contract'
import type { Export } from '../../shared/model/imports'
import { episodeSchema, ruleDraftSchema } from '../../shared/model/rule'
import { rememberedBy } from '../../shared/rules/episode-memory'
import type { FeedStore } from '../articles/feed-store'
import { isStored, type Migrations, versionAfter, versionOf } from '../platform/storage/format'
import { readJsonFile } from '../platform/storage/read-input'
import type { RuleStore } from '../rules/rule-store'
import type { TrackedShows } from '../rules/shows/tracked-shows'
import type { History } from '../takes/history'
import type { Bundle } from './bundle'
import { maskedNames } from './masked-feeds'
import { bundleOfRules } from './qbittorrent/profile'
import { holdsRules } from './qbittorrent/rule-file'

/** Format 2 adds a rule's show and its limits, without which the rule would take too much. */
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

interface Needs {
  rules: RuleStore
  feeds: FeedStore
  history: History
  trackedShows: TrackedShows
}

/** Feeds are named by their masked addresses, so the file holds no passkey. */
export async function exportRules({ rules, feeds, history, trackedShows }: Needs): Promise<Export> {
  const names = maskedNames(feeds.all)
  // A follow fills its gaps unasked, so it carries all that counts for it: marks and others' downloads too.
  const standings = await trackedShows.standingsOf(trackedShows.followed())
  const held = new Map(standings.map(({ compiled, held }) => [compiled.rule.id, held.all]))
  const weirRules = rules.all.map((rule) => ({
    ...ruleDraftSchema.parse(rule),
    feeds: rule.feeds === 'all' ? 'all' : rule.feeds.map((id) => names.get(id) ?? ''),
    episodes:
      held.get(rule.id)?.map(({ episode }) => ({ ...episode, show: rule.show })) ??
      rememberedBy(rule, history.rememberedFor(rule))
        .map(({ episode }) => episode)
        .reverse(),
  }))
  // An older Weir can read the rules unless one has a show, a folder or a limit.
  const version = versionAfter(
    rules.all.some((rule) => rule.show || rule.folders.length > 0 || rule.freeleechOnly || rule.maxPerDay)
      ? MIGRATIONS
      : [],
  )
  return { text: `${JSON.stringify({ version, weirRules }, null, 2)}\n`, warning: null }
}
