import type { RuleDraft, RunSummary } from '../model/rule'
import type { Caught } from '../model/verdict'
import { writeSize } from '../util/numbers'
import { plural } from '../util/units'
import { describeFollow } from './shows/follow-conditions'

/** A rule in one line, for lists. */
export function summariseRule(rule: RuleDraft): string {
  const { mustContain, mustNotContain, useRegex, episodeFilter, preferences, feeds, folders } = rule
  const quote = (text: string): string => (useRegex ? `/${text}/` : text.trim())
  return [
    rule.follow
      ? [`follows ${rule.show}`, ...describeFollow(rule.follow)].join(' · ')
      : rule.show && `only ${rule.show}`,
    mustContain.trim() ? quote(mustContain) : !rule.show && 'any title',
    mustNotContain.trim() && `not ${quote(mustNotContain)}`,
    episodeFilter.trim(),
    rule.smartFilter && !rule.follow && 'each episode once',
    rule.minSize > 0 && `at least ${writeSize(rule.minSize)}`,
    rule.maxSize > 0 && `at most ${writeSize(rule.maxSize)}`,
    rule.minSeeders > 0 && plural(rule.minSeeders, 'seeder'),
    rule.maxAgeDays > 0 && `up to ${plural(rule.maxAgeDays, 'day')} old`,
    rule.feedCategories.trim() && `category ${rule.feedCategories.trim()}`,
    rule.descriptionWords.trim() && `text with ${rule.descriptionWords.trim()}`,
    preferences.length > 0 && `prefers ${preferences.join(', ')}`,
    preferences.length > 0 && rule.waitHours > 0 && `waits ${plural(rule.waitHours, 'hour')}`,
    rule.pauseDays > 0 && `pauses ${plural(rule.pauseDays, 'day')}`,
    rule.freeleechOnly && 'freeleech only',
    rule.maxPerDay > 0 && `at most ${rule.maxPerDay} a day`,
    rule.notifyOnly && 'notifies only',
    folders.length > 0 && `${folders.length > 1 ? 'folders' : 'folder'} ${folders.join(', ')}`,
    feeds !== 'all' && (feeds.length > 0 || folders.length === 0) && plural(feeds.length, 'feed'),
  ]
    .filter(Boolean)
    .join(' · ')
}

export function summariseRun({ added, failed, waiting, notified }: RunSummary): string {
  const parts = [
    added > 0 && `added ${plural(added, 'torrent')}`,
    failed > 0 && `could not add ${failed} (History says why)`,
    waiting > 0 && `hold ${waiting} for later (History says why)`,
    notified > 0 && `told of ${notified}`,
  ].filter(Boolean)
  return parts.length > 0 ? `The rules ${parts.join(', ')}` : 'The rules found nothing to add'
}

export function summariseCaught({ matches, wouldAdd }: Caught): string {
  if (matches === 0) return 'No stored article matches.'
  return `${plural(matches, 'stored article matches', 'stored articles match')}; a run would add ${wouldAdd.toLocaleString('en')} now.`
}
