import { isWithin } from '../model/feed-folder'
import type { Rule, RuleDraft } from '../model/rule'
import { compilePcre } from '../regex/pcre'
import { InputError, messageOf } from '../util/errors'
import { type EpisodeFilter, parseEpisodeFilter } from './episode-filter'
import { parseUnwanted, parseWanted, type Unwanted, type Wanted } from './words'

const PLACEHOLDERS = ['show', 'season', 'feed', 'rule']

export const FIELD_LABELS = {
  mustContain: 'Must contain',
  mustNotContain: 'Must not contain',
  episodeFilter: 'Episode filter',
  feedCategories: 'Feed categories',
  descriptionWords: 'Description contains',
  preferences: 'Prefer',
  maxSize: 'Maximum size',
  saveTo: 'Save to',
  show: 'Show',
  follow: 'Upgrade until',
}
export type RuleField = keyof typeof FIELD_LABELS

/** A rule's text, read. With regular expressions on, the patterns stand in for the words. */
export interface Conditions {
  wanted: Wanted | null
  unwanted: Unwanted | null
  wantedPattern: RegExp | null
  unwantedPattern: RegExp | null
  episodes: EpisodeFilter | null
  categories: Wanted | null
  description: Wanted | null
  preferences: Wanted[]
  /** Why each field that does not read does not. */
  problems: Partial<Record<RuleField, string>>
}

export interface CompiledRule extends Conditions {
  rule: Rule
}

export function readConditions(draft: RuleDraft): Conditions {
  const problems: Conditions['problems'] = {}
  const read = <Value>(field: RuleField, text: string, parse: (text: string) => Value | null): Value | null => {
    try {
      return text.trim() ? parse(text) : null
    } catch (error) {
      problems[field] = messageOf(error)
      return null
    }
  }
  const asPattern = (text: string): RegExp => compilePcre(text, 'i')
  const { useRegex, mustContain, mustNotContain } = draft

  if (draft.maxSize > 0 && draft.maxSize < draft.minSize) problems.maxSize = 'it is below the minimum'
  const { resolutions = [], upgradeUntil = null } = draft.follow ?? {}
  if (draft.follow && !draft.show.trim()) problems.show = 'a followed show needs a name'
  if (upgradeUntil !== null && !resolutions.includes(upgradeUntil)) problems.follow = 'it is not one of the resolutions'
  const placeholder = [...draft.saveTo.matchAll(/\{([a-z]+)\}/g)].find(([, name]) => !PLACEHOLDERS.includes(name ?? ''))
  if (placeholder) problems.saveTo = `${placeholder[0]} is not one of {${PLACEHOLDERS.join('}, {')}}`
  return {
    wanted: useRegex ? null : read('mustContain', mustContain, parseWanted),
    unwanted: useRegex ? null : read('mustNotContain', mustNotContain, parseUnwanted),
    wantedPattern: useRegex ? read('mustContain', mustContain, asPattern) : null,
    unwantedPattern: useRegex ? read('mustNotContain', mustNotContain, asPattern) : null,
    episodes: read('episodeFilter', draft.episodeFilter, parseEpisodeFilter),
    categories: read('feedCategories', draft.feedCategories, parseWanted),
    description: read('descriptionWords', draft.descriptionWords, parseWanted),
    preferences: draft.preferences.flatMap((preference) => read('preferences', preference, parseWanted) ?? []),
    problems,
  }
}

/** The first field that does not read, as a sentence. */
export function problemOf({ problems }: Conditions): string | null {
  const [problem] = Object.entries(problems)
  return problem ? `${FIELD_LABELS[problem[0] as RuleField]} does not read: ${problem[1]}` : null
}

export function compileRule(rule: Rule): CompiledRule {
  const conditions = readConditions(rule)
  const problem = problemOf(conditions)
  if (problem) throw new InputError(problem)
  return { ...conditions, rule }
}

export function readsFolder({ folders }: RuleDraft, folder: string): boolean {
  return folders.some((read) => isWithin(folder, read))
}

export function readsFeed(rule: RuleDraft, { id, folder }: { id: string; folder: string }): boolean {
  return (rule.feeds === 'all' ? rule.folders.length === 0 : rule.feeds.includes(id)) || readsFolder(rule, folder)
}

/** Nothing in it narrows down which titles it takes. */
export function takesEverything(draft: RuleDraft): boolean {
  const { wanted, episodes, categories, description } = readConditions(draft)
  // Not run, for it may be one that never ends: an empty alternative or a bare wildcard is what people type by mistake.
  const isOpenPattern = /(^|(?<!\\)\|)\s*(\^?\.[*+?]?\$?)?\s*($|\|)/.test(draft.mustContain)
  const takesAnyTitle = draft.useRegex ? isOpenPattern : !wanted || wanted.test('\u0001'.repeat(40))
  return takesAnyTitle && !draft.show.trim() && !episodes && !categories && !description && !draft.notifyOnly
}
