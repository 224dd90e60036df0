import * as z from 'zod'

export const MAX_COLLECT_RULES = 1000
export const DEFAULT_SPIDER = 'read-more'

export const collectRuleSchema = z.object({
  name: z.string().default(''),
  /** A regular expression, searched for in the link. Blank matches every link. */
  urlPattern: z.string().default(''),
  /** "read-more", "feed", or the path of a program. */
  spider: z.string().trim().default(DEFAULT_SPIDER),
  /** Each is "key=value". */
  args: z
    .array(z.string())
    .default([])
    .transform((args) => args.filter((arg) => arg.trim())),
})
export type CollectRule = z.infer<typeof collectRuleSchema>

export const collectingSchema = z.object({
  /** The file to write. The time is added to its name, before the extension. */
  output: z.string().trim().min(1, 'needs the path of a file'),
  /** Where programs run, and where relative paths start. Blank is the output's folder. */
  workDir: z.string().default(''),
  rules: z.array(collectRuleSchema).max(MAX_COLLECT_RULES),
})
export type Collecting = z.infer<typeof collectingSchema>

export interface Round {
  collected: number
  /** Entries that no rule matches. */
  skipped: number
  failed: { url: string; reason: string }[]
  files: string[]
  /** Why what was collected is not in a file yet. */
  problem: string | null
}

export interface CollectStatus {
  collected: number
  /** What stopped the last round. */
  problem: string | null
  waiting: { url: string; reason: string | null }[]
}

/** A spider with a folder in its name is a program, so a misspelt built-in one never runs anything. */
export function isProgram(spider: string): boolean {
  return /[\\/]/.test(spider)
}
