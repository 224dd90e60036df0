import type { RuleDraft, RunSummary } from '../rule'
import { plural } from '../units'

/** A rule in one line, for lists. */
export function summariseRule({
  mustContain,
  mustNotContain,
  useRegex,
  episodeFilter,
  smartFilter,
  notifyOnly,
  feeds,
}: RuleDraft): string {
  const quote = (text: string): string => (useRegex ? `/${text}/` : text.trim())
  return [
    mustContain.trim() ? quote(mustContain) : 'any title',
    mustNotContain.trim() && `not ${quote(mustNotContain)}`,
    episodeFilter.trim(),
    smartFilter && 'each episode once',
    notifyOnly && 'notifies only',
    feeds !== 'all' && plural(feeds.length, 'feed'),
  ]
    .filter(Boolean)
    .join(' · ')
}

export function summariseRun({ added, failed, waiting, notified }: RunSummary): string {
  const parts = [
    added > 0 && `added ${plural(added, 'torrent')}`,
    failed > 0 && `could not add ${failed} (History says why)`,
    waiting > 0 && `hold ${waiting} for a better release`,
    notified > 0 && `told of ${notified}`,
  ].filter(Boolean)
  return parts.length > 0 ? `The rules ${parts.join(', ')}` : 'The rules found nothing to add'
}
