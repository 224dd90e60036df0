import type { Reason } from '../../model/reason'
import type { Numbering, Place } from '../../model/show'
import type { ShowQuestion } from '../../model/show-view'
import { formatDay } from '../../util/dates'
import { DAY, plural } from '../../util/units'
import { differByCountry } from './known-shows'
import type { EpisodeProgress, Progress } from './progress'
import type { Rhythm } from './rhythm'
import type { ShowFacts } from './show-facts'

/** "episode 4", or "season 2, episode 4" where the season is not the latest. */
export function describePlace({ season, number, date }: Place, latestSeason?: number | null): string {
  if (number === null) return `the episode of ${date}`
  return season === latestSeason ? `episode ${number}` : `season ${season}, episode ${number}`
}

/** Why a date, or a number, can name no episode of the show. Null too while none of its titles has been seen. */
export function whyNoSuchCount({ seen }: ShowFacts, { number }: Place): string | null {
  const isAlike = seen.some(({ episode }) =>
    number === null ? episode.date !== null : episode.numbers.length + episode.pack.length > 0,
  )
  if (isAlike || seen.length === 0) return null
  return number === null ? 'its episodes have numbers, not dates' : 'its episodes have dates, not numbers'
}

export function describeRhythm(rhythm: Rhythm | null): string {
  const days = Math.round((rhythm?.periodMs ?? 0) / DAY)
  if (!rhythm) return ''
  if (days === 7) return `${new Date(rhythm.expectedAt).toLocaleDateString('en-GB', { weekday: 'long' })}s`
  return days <= 1 ? 'most days' : `every ${days} days`
}

const sentenceCase = (text: string): string => text.replace(/^./, (first) => first.toUpperCase())

/** How a show stands, by what matters most. */
export function describeProgress({ episodes, rhythm, lastPostedAt }: Progress, now: number): string {
  const inState = (wanted: EpisodeProgress['state']): EpisodeProgress[] =>
    episodes.filter(({ state }) => state === wanted)
  const say = (those: EpisodeProgress[], what: string): string | undefined =>
    those[0] &&
    (those.length > 1
      ? `${plural(those.length, 'episode')} are ${what}`
      : `${sentenceCase(describePlace(those[0], episodes.at(-1)?.season))} is ${what}`)
  const stalled = inState('downloading').filter(({ isWanted }) => isWanted)
  const isReplaced = stalled.every(({ take }) => take?.setAside?.why === 'replaced')
  const daysLate = plural(Math.max(Math.floor((now - (rhythm?.expectedAt ?? now)) / DAY), 1), 'day')
  const busy =
    say(inState('missing'), 'missing') ??
    say(stalled, isReplaced ? 'waiting for another release' : 'stalled') ??
    say(inState('late'), `${daysLate} late`) ??
    say(inState('waiting'), 'waiting') ??
    say(inState('downloading'), 'downloading')
  if (busy) return busy
  if (rhythm && inState('expected').length > 0)
    return `Next expected ${formatDay(Math.max(rhythm.expectedAt, now), now)}`
  if (isQuiet({ episodes, rhythm, lastPostedAt }, now))
    return `Nothing new since ${formatDay(lastPostedAt ?? now, now)}`
  return episodes.length > 0 ? 'Up to date' : 'Nothing seen yet'
}

const QUIET_WITHOUT_RHYTHM_MS = 45 * DAY

export function isQuiet({ rhythm, lastPostedAt }: Progress, now: number): boolean {
  return now >= (rhythm?.quietAt ?? (lastPostedAt ?? now) + QUIET_WITHOUT_RHYTHM_MS)
}

/** The question that a waiting take's reason stands for, with a key that is equal for the takes that share it. */
export function questionOf(reason: Reason | null): (Omit<ShowQuestion, 'id'> & { key: string }) | null {
  const until = 'Until you say, it is not downloaded.'
  if (reason?.code === 'doubtful-name') {
    const { name, show } = reason.params
    const detail = differByCountry(name, show)
      ? `The names differ only by a country, as a remake’s does. ${until}`
      : `It may be a new name: its episodes go on where this show’s stop. ${until}`
    return { key: name, question: `Is “${name}” the same show as “${show}”?`, detail, yes: 'Yes, the same' }
  }
  if (reason?.code !== 'doubtful-number') return null
  const { show, number, group, numbering } = reason.params
  const { season, offset } = numbering
  const who = group ?? 'Another group'
  return {
    key: `#${season}`,
    question: `Is “${show} - ${number}” season ${season}, episode ${number - offset}?`,
    detail: `The show is being counted in two ways. ${until}`,
    yes: offset > 0 ? `Yes, ${who} counts ${offset} higher` : `Yes, ${who} leaves the season out`,
  }
}

/** "Episode 13 is season 2, episode 1". */
export function describeNumbering({ written, season, offset, group, part }: Numbering): string {
  const number = Math.max(offset, 0) + 1
  const first = `${written === null ? number : `${written}x${number}`}${part ? ` (${/^\d+$/.test(part) ? 'part ' : ''}${part})` : ''}`
  return `${group ? `${group}’s` : 'Episode'} ${first} is season ${season}, episode ${number - offset}`
}
