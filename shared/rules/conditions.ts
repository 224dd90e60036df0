import type { Article, Head } from '../model/article'
import { because, type Reason } from '../model/reason'
import { type Episode, type RuleDraft, takesOnce } from '../model/rule'
import { parseRelease, type Release } from '../release/release'
import { extend, remember } from '../util/collections'
import { fold } from '../util/fold'
import { DAY } from '../util/units'
import type { CompiledRule } from './compile'
import { episodeOf } from './episode'
import { whyNotFollowed } from './shows/follow-conditions'
import type { Unwanted } from './words'

const ASKS_FOR_RECORDING = /(?<=^|[^a-z]|\\b)(hd|hq)?-?(cam(rip)?|t[sc]|tele(sync|cine))(?![a-z])/i

const releases = new WeakMap<Head, Release & { title: string }>()

/** What a title says of its release. It is parsed on first use, because most articles never need it. */
export function releaseOf(head: Head): Release {
  if (releases.get(head)?.title !== head.title) releases.delete(head)
  return remember(releases, head, () => extend(parseRelease(head.title), { title: head.title }))
}

const episodes = new WeakMap<Release, Episode | null>()

/** The episode or film that a title names. */
export function episodeIn(head: Head): Episode | null {
  const release = releaseOf(head)
  return remember(episodes, release, () => episodeOf(release, false))
}

/** With a preference, a rule also chooses among the releases of an album or a book. */
export function episodeFor({ preferences }: CompiledRule, head: Head): Episode | null {
  return episodeIn(head) ?? (preferences.length > 0 ? episodeOf(releaseOf(head), true) : null)
}

export function whyNotSize({ minSize, maxSize }: RuleDraft, size: number | null): Reason | null {
  if (size === null) return null
  if (size < minSize) return because('too-small', { size, limit: minSize })
  return maxSize > 0 && size > maxSize ? because('too-large', { size, limit: maxSize }) : null
}

export interface Circumstances {
  now: number
  /** The exclusions that all rules share. */
  exclusions: Unwanted | null
  /** Plain text; null when it is no longer stored. Asked for only by a rule with description words. */
  descriptionOf(article: Article): string | null
}

function whyNotDescribed({ description }: CompiledRule, article: Article, given: Circumstances): Reason | null {
  const text = description && given.descriptionOf(article)
  if (!description || text === null || description.test(fold(text))) return null
  return because('other-description', { cause: description.whyNot(fold(text)) })
}

/** Every condition besides the title's own words that the article fails. */
export function failedConditions(compiled: CompiledRule, article: Article, given: Circumstances): Reason[] {
  const { rule, episodes, categories } = compiled
  const excluded = given.exclusions?.find(fold(article.title))
  const isTooOld = rule.maxAgeDays > 0 && given.now - (article.published ?? article.date) > rule.maxAgeDays * DAY
  const isElsewhere = categories && !article.categories.some((category) => categories.test(fold(category)))
  const isUnaskedRecording =
    takesOnce(rule) && releaseOf(article).isCinemaRecording && !ASKS_FOR_RECORDING.test(rule.mustContain)
  return [
    excluded && because('excluded-everywhere', { cause: excluded }),
    isUnaskedRecording && because('cinema-recording'),
    ...(rule.follow ? whyNotFollowed(rule.follow, releaseOf(article), episodeIn(article)) : []),
    episodes?.whyNot(releaseOf(article)),
    isTooOld && because('too-old', { days: rule.maxAgeDays }),
    whyNotSize(rule, article.size),
    isElsewhere && because('other-category', { categories: rule.feedCategories.trim() }),
    whyNotDescribed(compiled, article, given),
  ].filter((reason) => !!reason)
}
