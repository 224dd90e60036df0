import * as z from 'zod'
import { namedFolderSchema } from './feed-folder'
import { followSchema } from './show'

/** How many of a rule's episodes are listed and exported. The history itself forgets none. */
export const REMEMBERED_EPISODES = 1000

/** What a release holds: enough to tell whether two releases hold the same thing. */
export const episodeSchema = z.object({
  /** Null counts for every show of the rule. */
  show: z.string().nullable(),
  aliases: z.array(z.string()).default([]),
  /** What it is, if it stands outside the regular count: "OVA", "opening". */
  special: z.string().nullable().default(null),
  season: z.number().nullable().default(null),
  numbers: z.array(z.number()).default([]),
  /** The seasons of a pack. */
  pack: z.array(z.number()).default([]),
  date: z.string().nullable().default(null),
  /** Tells a remake from the original. A film has only this. */
  year: z.number().nullable().default(null),
  part: z.string().nullable().default(null),
  fix: z.string().nullable().default(null),
  /** Groups may count differently. */
  group: z.string().nullable().default(null),
  resolution: z.number().nullable().default(null),
})
export type Episode = z.infer<typeof episodeSchema>

const amount = z.number().min(0, 'cannot be negative').default(0)

/** What the user chooses. A limit of 0 is no limit. */
export const ruleDraftSchema = z.object({
  name: z.string().trim().default(''),
  enabled: z.boolean().default(true),
  /** Only this show or film, under any of its names. Blank is any. */
  show: z.string().trim().default(''),
  follow: followSchema.nullable().default(null),
  mustContain: z.string().default(''),
  mustNotContain: z.string().default(''),
  useRegex: z.boolean().default(false),
  episodeFilter: z.string().default(''),
  smartFilter: z.boolean().default(false),
  takeFixes: z.boolean().default(false),
  maxAgeDays: amount,
  feeds: z.union([z.literal('all'), z.array(z.string())]).default('all'),
  /** It also reads whatever is in these folders of feeds. With any, `feeds` counts only as a list. */
  folders: z.array(namedFolderSchema).default([]),
  minSize: amount,
  maxSize: amount,
  minSeeders: amount,
  feedCategories: z.string().default(''),
  descriptionWords: z.string().default(''),
  /** Best first; each is written like Must contain. */
  preferences: z.array(z.string()).max(20).default([]),
  waitHours: amount,
  pauseDays: amount,
  /** An article that does not say whether it is freeleech is not. */
  freeleechOnly: z.boolean().default(false),
  /** In any 24 hours. */
  maxPerDay: z.int('must be a whole number').min(0, 'cannot be negative').default(0),
  notifyOnly: z.boolean().default(false),
  start: z.enum(['default', 'paused', 'started']).default('default'),
  category: z.string().trim().default(''),
  saveTo: z.string().trim().default(''),
  /** The library folder. Null follows the setting, and blank is none. */
  library: z.string().trim().nullable().default(null),
  /** Null follows the setting. */
  client: z.string().nullable().default(null),
  seedRatio: z.number().min(0).nullable().default(null),
  seedMinutes: z.number().min(0).nullable().default(null),
})
export type RuleDraft = z.infer<typeof ruleDraftSchema>

/** Whether the rule names neither a feed nor a folder. One that names an empty folder waits for feeds to come. */
export function hasNoFeeds({ feeds, folders }: Pick<RuleDraft, 'feeds' | 'folders'>): boolean {
  return feeds.length === 0 && folders.length === 0
}

/** Whether the rule takes each episode or film once. */
export function takesOnce({ smartFilter, preferences, follow }: RuleDraft): boolean {
  return smartFilter || follow !== null || preferences.some((preference) => preference.trim())
}

export const ruleSchema = ruleDraftSchema.extend({
  id: z.string(),
  /** Why Weir switched it off. */
  problem: z.string().nullable().default(null),
  /** What the rule had taken before it was imported. What it takes in Weir is in the history. */
  importedEpisodes: z.array(episodeSchema).default([]),
  importedMatchAt: z.number().nullable().default(null),
})
export type Rule = z.infer<typeof ruleSchema>

export interface RuleView extends RuleDraft, Pick<Rule, 'id' | 'problem'> {
  lastMatch: { title: string; time: string } | null
  remembered: number
}

export interface RememberedEpisode {
  key: string
  label: string
}

export interface RunSummary {
  added: number
  failed: number
  waiting: number
  notified: number
}
