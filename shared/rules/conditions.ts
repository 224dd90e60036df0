import type { Article, Head } from '../model/article'
import type { RuleDraft } from '../model/rule'
import { parseRelease, type Release } from '../release/release'
import { remember } from '../util/collections'
import { fold } from '../util/fold'
import { DAY, formatSize, plural } from '../util/units'
import type { CompiledRule } from './compile'
import type { Unwanted } from './words'

const releases = new WeakMap<Head, Release & { title: string }>()

/** Parsed on first use, which for most articles is never. */
export function releaseOf(head: Head): Release {
  if (releases.get(head)?.title !== head.title) releases.delete(head)
  return remember(releases, head, () => ({ ...parseRelease(head.title), title: head.title }))
}

export function whyNotSize({ minSize, maxSize }: RuleDraft, size: number | null): string | null {
  if (size === null) return null
  if (size < minSize) return `At ${formatSize(size)} it is below the minimum of ${formatSize(minSize)}`
  return maxSize > 0 && size > maxSize
    ? `At ${formatSize(size)} it is above the maximum of ${formatSize(maxSize)}`
    : null
}

export interface Circumstances {
  now: number
  /** The exclusions that all rules share. */
  exclusions: Unwanted | null
  /** Plain text; null when it is no longer stored. Asked for only by a rule with description words. */
  descriptionOf(article: Article): string | null
}

function whyNotDescribed({ description }: CompiledRule, article: Article, given: Circumstances): string | null {
  const text = description && given.descriptionOf(article)
  if (!description || text === null || description.test(fold(text))) return null
  return `Description: ${description.whyNot(fold(text))}`
}

/** Every condition besides the title's own words that the article fails. */
export function failedConditions(compiled: CompiledRule, article: Article, given: Circumstances): string[] {
  const { rule, episodes, categories } = compiled
  const excluded = given.exclusions?.find(fold(article.title))
  const isTooOld = rule.maxAgeDays > 0 && given.now - (article.published ?? article.date) > rule.maxAgeDays * DAY
  const isElsewhere = categories && !article.categories.some((category) => categories.test(fold(category)))
  return [
    excluded && `${excluded}, which all rules exclude`,
    episodes?.whyNot(releaseOf(article)),
    isTooOld && `Older than ${plural(rule.maxAgeDays, 'day')}`,
    whyNotSize(rule, article.torrent?.size ?? null),
    isElsewhere && `Not in the feed category “${rule.feedCategories.trim()}”`,
    whyNotDescribed(compiled, article, given),
  ].filter((reason) => typeof reason === 'string')
}
