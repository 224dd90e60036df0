import { because, type Reason } from '../../model/reason'
import type { Episode } from '../../model/rule'
import type { Follow } from '../../model/show'
import type { Release } from '../../release/release'
import { isRegular } from '../episode'
import { isSameGroup } from './sighting'

const USUAL_SUBTITLES = 'english'

/** The sound and subtitles of a release, as a follow keeps them. */
export function languageOf({
  dub,
  isMultiAudio,
  subtitles,
}: Release): Pick<Follow, 'dub' | 'isMultiAudio' | 'subtitles'> {
  const isUsual = subtitles.includes(USUAL_SUBTITLES) || subtitles.includes('multi')
  return { dub: dub ?? '', isMultiAudio, subtitles: isUsual ? '' : (subtitles[0] ?? '') }
}

/** A title that names no subtitles is taken to have English ones, or its group's usual ones. */
export function whyOtherLanguage(follow: Follow, release: Release): Reason | null {
  const { dub, isMultiAudio, subtitles, group } = release
  const isSameSound = (dub ?? '') === follow.dub && (dub !== null || isMultiAudio === follow.isMultiAudio)
  if (!isSameSound && !(follow.isMultiAudio && isMultiAudio && !(dub && follow.dub)))
    return because('other-sound', { dub, isMultiAudio })
  const wanted = follow.subtitles || USUAL_SUBTITLES
  const hasSubtitles =
    subtitles.length === 0
      ? follow.subtitles === '' || isSameGroup(group, follow.group)
      : subtitles.includes(wanted) || (subtitles.includes('multi') && wanted !== 'none')
  return hasSubtitles ? null : because('other-subtitles', { languages: subtitles })
}

function whyIrregular(follow: Follow, release: Release, episode: Episode | null): Reason | null {
  if (episode && isRegular(episode)) return null
  if (release.extra) return because('not-regular', { kind: release.extra })
  const isCounted = episode !== null && episode.numbers.length + episode.pack.length > 0
  const kind = release.special ?? (isCounted ? 'special' : null)
  if (kind === null) return release.year === null ? because('no-episode') : because('not-regular', { kind: 'film' })
  return follow.withSpecials && episode && kind !== 'Movie'
    ? null
    : because('not-regular', { kind: kind === 'Movie' ? 'film' : kind })
}

/** What keeps a release of the show from a rule that follows it, as far as its title alone tells. */
export function whyNotFollowed(follow: Follow, release: Release, episode: Episode | null): (Reason | null)[] {
  const { year, resolution } = release
  const { resolutions: wanted } = follow
  const isOtherResolution = wanted.length > 0 && !wanted.includes(resolution ?? 0)
  const isOtherYear = year !== null && follow.year !== null && year !== follow.year
  return [
    whyIrregular(follow, release, episode) ?? (isOtherYear ? because('other-year', { year }) : null),
    whyOtherLanguage(follow, release),
    isOtherResolution ? because('other-resolution', { resolution, wanted }) : null,
  ]
}

/** What it takes, in a few short phrases. */
export function describeFollow({ resolutions, group, dub, isMultiAudio, subtitles }: Follow): string[] {
  const named = (language: string): string => language.replace(/^./, (first) => first.toUpperCase())
  return [
    resolutions.map((resolution) => `${resolution}p`).join(', else '),
    group && `${group} first`,
    dub ? `${named(dub)} dub` : isMultiAudio ? 'dual audio' : '',
    subtitles && (subtitles === 'none' ? 'raw' : `${named(subtitles)} subtitles`),
  ].filter(Boolean)
}
