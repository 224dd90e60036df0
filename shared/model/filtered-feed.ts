import * as z from 'zod'
import { describePattern, tagCaution } from '../regex/describe'
import { compileDelimited } from '../regex/pcre'
import { messageOf } from '../util/errors'

export const TEXT_FIELDS = ['title', 'description', 'category'] as const
const TEXT_TESTS = ['Match', 'MatchNot', 'MatchMust'] as const
const DATE_KEYWORDS = ['before', 'after', 'olderThan', 'newerThan'] as const

export type TextKeyword = `${(typeof TEXT_FIELDS)[number]}${(typeof TEXT_TESTS)[number]}`
export type DateKeyword = (typeof DATE_KEYWORDS)[number]
export const KEYWORDS = [
  ...TEXT_FIELDS.flatMap((field) => TEXT_TESTS.map((test): TextKeyword => `${field}${test}`)),
  ...DATE_KEYWORDS,
]

const conditionSchema = z.object({ keyword: z.enum(KEYWORDS), value: z.string() })
export type Condition = z.infer<typeof conditionSchema>

/** One of the user's feeds, whose stored articles are used, or an address that is fetched. */
const sourceSchema = z.union([z.object({ feedId: z.string() }), z.object({ url: z.string() })])
export type FilterSource = z.infer<typeof sourceSchema>

export const ruleSetSchema = z.object({
  sources: z.array(sourceSchema).max(5000),
  timeoutSeconds: z.number().positive().max(3600).nullable().default(null),
  userAgent: z
    .string()
    .regex(/^[\x20-\x7e]*$/, 'must be one line of Latin letters')
    .default(''),
  uniqueTitles: z.boolean().default(false),
  uniqueLinks: z.boolean().default(false),
  /** An item is kept if any block keeps it. A block with no conditions keeps everything. */
  blocks: z.array(z.array(conditionSchema).max(1000)).max(1000),
})
export type RuleSet = z.infer<typeof ruleSetSchema>

export interface FilterPreview {
  /** How many the sources hold. */
  total: number
  kept: number
  first: { title: string; published: string | null }[]
  /** Sources that failed. */
  problems: string[]
}

export function isDateKeyword(keyword: Condition['keyword']): keyword is DateKeyword {
  return DATE_KEYWORDS.includes(keyword as DateKeyword)
}

/** Why an expression does not read, if it does not. */
export function whyUnreadable(expression: string): string | null {
  try {
    compileDelimited(expression)
    return null
  } catch (error) {
    return messageOf(error)
  }
}

const SUBJECTS = { title: 'Titles', description: 'Descriptions', category: 'Categories' }

function partsOf(expression: string): [pattern: string, flags: string] {
  const [, pattern = '', flags = ''] = /^.(.*)[^a-z\s]([a-z\s]*)$/is.exec(expression.trim()) ?? []
  return [pattern, flags]
}

/** A warning about an expression that reads, but hardly as it was meant. */
export function cautionFor({ keyword, value }: Condition): string | null {
  return isDateKeyword(keyword) ? null : tagCaution(partsOf(value)[0])
}

/** A valid condition on a text, in words. */
export function describeCondition({ keyword, value }: Condition): string | null {
  const field = TEXT_FIELDS.find((name) => keyword.startsWith(name))
  if (!field) return null
  return `${keyword.endsWith('Not') ? `Leaves out ${SUBJECTS[field].toLowerCase()}` : SUBJECTS[field]} with ${describePattern(...partsOf(value))}`
}
