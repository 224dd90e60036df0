import type { Reason } from '../../shared/model/reason'
import { parseRelease } from '../../shared/release/release'
import { showKey } from '../../shared/release/show-key'
import { episodeOf } from '../../shared/rules/episode'
import type { Season } from './model'

/** What a user who knows the truth answers to one of Weir's questions. */
export function truthAbout({ shows }: Season, reason: Reason | null): boolean {
  if (reason?.code !== 'doubtful-name' && reason?.code !== 'doubtful-number') return false
  const showNamed = (name: string): Season['shows'][number] | undefined =>
    shows.find(({ names }) => names.some((own) => showKey(own) === showKey(name)))
  const show = showNamed(reason.params.show)
  if (reason.code === 'doubtful-name') return show !== undefined && show === showNamed(reason.params.name)

  const { written, season, offset, group } = reason.params.numbering
  const singles = (show?.postings ?? []).flatMap(({ title, holds }) => {
    const episode = holds?.episodes.length === 1 && episodeOf(parseRelease(title), false)
    return episode ? { ...episode, truth: holds.episodes[0] } : []
  })
  const counted = singles.filter((one) => one.season === written && (group === null || one.group === group))
  return counted.some((one) =>
    singles.some(
      (other) =>
        other !== one &&
        other.truth === one.truth &&
        other.season === season &&
        other.numbers[0] === (one.numbers[0] ?? 0) - offset,
    ),
  )
}
