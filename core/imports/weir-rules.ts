import * as z from 'zod'
import { check } from '../../shared/contract'
import type { Export } from '../../shared/imports'
import { episodeSchema, ruleDraftSchema } from '../../shared/rule'
import { memoriesOf } from '../../shared/rules/episode-memory'
import type { Services } from '../services'
import { isStored, versionAfter, versionOf } from '../storage/format'
import { readJsonFile } from '../storage/read-input'
import type { Bundle } from './bundle'
import { maskedNames } from './masked-feeds'
import { bundleOfRules } from './qbittorrent/profile'
import { holdsRules } from './qbittorrent/rule-file'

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
  if (isStored(content)) versionOf(path, content)
  const rules = check(exportSchema, content).weirRules
  return {
    rules: rules.map(({ feeds, episodes, ...rule }) => ({ ...rule, feedUrls: feeds, importedEpisodes: episodes })),
  }
}

/** Feeds are named by their masked addresses, so the file holds no passkey. */
export function exportRules({ rules, feeds, history }: Pick<Services, 'rules' | 'feeds' | 'history'>): Export {
  const names = maskedNames(feeds.all)
  const weirRules = rules.all.map((rule) => ({
    ...ruleDraftSchema.parse(rule),
    feeds: rule.feeds === 'all' ? 'all' : rule.feeds.map((id) => names.get(id) ?? ''),
    episodes: memoriesOf(rule, history.takesBy(rule.id))
      .map(({ episode }) => episode)
      .reverse(),
  }))
  return { text: `${JSON.stringify({ version: versionAfter([]), weirRules }, null, 2)}\n`, warning: null }
}
