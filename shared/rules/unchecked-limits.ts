import type { Head } from '../model/article'
import type { RuleDraft } from '../model/rule'
import type { Limit } from '../model/verdict'

interface Words {
  /** What the feed does not give. */
  value: string
  consequence: string
}

const WORDS: Record<Limit, Words> = {
  size: { value: 'size', consequence: 'the size limit is checked only once the torrent is fetched' },
  seeders: { value: 'seeders', consequence: 'Minimum seeders is not checked' },
  age: { value: 'date', consequence: 'the age limit counts from when Weir first saw it' },
}

/** The rule's limits that the article gives no value for. */
export function uncheckedLimits(
  rule: RuleDraft,
  { size, seeders, published }: Pick<Head, 'size' | 'seeders' | 'published'>,
): Limit[] {
  const limits: Limit[] = []
  if (size === null && rule.minSize + rule.maxSize > 0) limits.push('size')
  if (seeders === null && rule.minSeeders > 0) limits.push('seeders')
  if (published === null && rule.maxAgeDays > 0) limits.push('age')
  return limits
}

/** The sentences that follow a verdict on one article. */
export function describeUnchecked(limits: Limit[]): string {
  return limits.map((limit) => `. It gives no ${WORDS[limit].value}, so ${WORDS[limit].consequence}`).join('')
}

export function describeSilentFeeds(limit: Limit, names: string[]): string {
  const shown = names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} other feeds`] : names
  const { value, consequence } = WORDS[limit]
  const subject = `${new Intl.ListFormat('en-GB').format(shown)} ${names.length > 1 ? 'give' : 'gives'}`
  return `${subject} no ${value} for some or all articles. For each of those, ${consequence}.`
}
