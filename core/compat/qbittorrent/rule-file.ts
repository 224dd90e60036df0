import * as z from 'zod'

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '')
const texts = z
  .union([z.string(), z.array(z.string())])
  .nullish()
  .transform((value) => [value ?? []].flat().filter(Boolean))
const flag = z.boolean().nullish()
const number = z
  .union([z.number(), z.string().regex(z.regexes.number, 'is not a number').transform(Number)], 'is not a number')
  .nullish()

/** -2 is the default, and -1 no limit. */
export const shareLimitsSchema = z.object({ ratio_limit: number, seeding_time_limit: number })

const paramsSchema = shareLimitsSchema.loose().extend({
  category: text,
  save_path: text,
  stopped: flag,
  use_auto_tmm: flag,
})
export type Params = z.infer<typeof paramsSchema>

const fieldsSchema = z.object({
  enabled: flag,
  useRegex: flag,
  mustContain: text,
  mustNotContain: text,
  episodeFilter: text,
  affectedFeeds: texts,
  lastMatch: text,
  ignoreDays: number,
  smartFilter: flag,
  previouslyMatchedEpisodes: texts,
  priority: number,
  torrentParams: paramsSchema.nullish(),
  savePath: text,
  assignedCategory: text,
  addPaused: flag,
  torrentContentLayout: text,
  createSubfolder: flag,
})

/** A rule in download_rules.json. Where `torrentParams` is there, it alone counts. */
export const storedRuleSchema = fieldsSchema.transform((rule) => {
  const params: Params = rule.torrentParams ?? {
    category: rule.assignedCategory,
    save_path: rule.savePath,
    stopped: rule.addPaused,
    content_layout: rule.torrentContentLayout || (rule.createSubfolder === false ? 'NoSubfolder' : ''),
  }
  return { ...rule, params }
})
export type StoredRule = z.infer<typeof storedRuleSchema>

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function looksLikeRule(value: unknown): boolean {
  return isRecord(value) && Object.keys(value).some((key) => Object.hasOwn(fieldsSchema.shape, key))
}

export function holdsRules(content: unknown): content is Record<string, unknown> {
  return isRecord(content) && Object.values(content).some(looksLikeRule)
}
