import { because, type Reason } from '../../model/reason'
import type { Show } from '../../model/show'
import { DAY } from '../../util/units'
import { MIN_OFFSET, mayCountOn, numberingBetween, type Single, singlesOf, TOGETHER_MS } from './numbering'
import { isSameGroup, type Sighting } from './sighting'

const WEEK = 7 * DAY
/** What is posted within this long of something else may be running beside it. */
const BESIDE_MS = 10 * DAY

const areUnlinked = (a: Single, b: Single): boolean => mayCountOn(a, b) || mayCountOn(b, a)
const isAfter = (a: Single, b: Single): boolean => (a.season - b.season || a.number - b.number) > 0

function nearestTo(postedAt: number, singles: Single[]): Single | undefined {
  const distance = (single: Single): number => Math.abs(single.postedAt - postedAt)
  return singles.reduce<Single | undefined>(
    (best, one) => (!best || distance(one) <= distance(best) ? one : best),
    undefined,
  )
}

/** The question that would settle it. Releases that are weeks apart are taken to be that many episodes apart. */
function ask(show: Show, higher: Single, lower: Single): Reason | null {
  const numbering = numberingBetween(higher, lower, Math.round((higher.postedAt - lower.postedAt) / WEEK))
  const number = higher.episode.numbers[0] ?? 0
  // An earlier episode than the season's first is no answer, so the pair itself is asked about.
  const asked = number > numbering.offset ? numbering : { ...numbering, offset: number }
  if (asked.offset < 0 || show.unlinkedSeasons.includes(lower.season)) return null
  const example = number > asked.offset ? number : number + lower.number
  return because('doubtful-number', {
    show: show.names[0] ?? '',
    number: example,
    numbering: asked,
    group: higher.episode.group,
  })
}

/** A release without a season, of a show whose seasons are being taken. */
function doubtAboutRunning(show: Show, subject: Single, rival: Single): Reason | null {
  const seasonBegan = rival.postedAt - (rival.number - 1) * WEEK
  const isEarlier = isSameGroup(subject.episode.group, rival.episode.group)
    ? subject.postedAt <= rival.postedAt
    : subject.postedAt < seasonBegan - TOGETHER_MS
  return isEarlier ? null : ask(show, subject, rival)
}

/** A release of a later season, of a show that is being taken without seasons. */
function doubtAboutSeasoned(show: Show, subject: Single, rival: Single, seen: Single[]): Reason | null {
  const isSameHands = isSameGroup(subject.episode.group, rival.episode.group)
  const beside = seen.filter((other) => mayCountOn(other, subject) && other.postedAt > subject.postedAt - TOGETHER_MS)
  if (subject.number === 1 && (isSameHands || beside.length === 0)) return null
  // The group has changed its count, and this is its next episode whatever the two counts mean.
  const isOvertaken = seen.some(
    (other) => other.season === subject.season && other.number > subject.number && other.postedAt < subject.postedAt,
  )
  if (isSameHands && beside.length === 0 && !isOvertaken) return null
  return ask(show, nearestTo(subject.postedAt, beside) ?? rival, subject)
}

/** A number far beyond the rest, from another group, at the same time. */
function doubtAboutJump(show: Show, subject: Single, latest: Single, seen: Single[]): Reason | null {
  const isBeside = Math.abs(subject.postedAt - latest.postedAt) <= BESIDE_MS
  if (subject.season !== latest.season || !isBeside || isSameGroup(subject.episode.group, latest.episode.group))
    return null
  const between = seen.filter(
    ({ season, number }) => season === subject.season && number > latest.number && number < subject.number,
  )
  const steps = [latest, ...between.sort((a, b) => a.number - b.number), subject]
  const isJump = steps.some((step, at) => step.number - (steps[at - 1] ?? step).number >= MIN_OFFSET)
  return isJump ? ask(show, subject, latest) : null
}

/**
 * Why a release may be an episode that is had already, or a later one than it seems, under another count. `held` is
 * what the rule has or is getting, and `seen` every release of the show.
 */
export function doubtAbout(show: Show, sighting: Sighting, held: Single[], seen: Single[]): Reason | null {
  const { episode, places, postedAt } = sighting
  const [season, number] = [episode.pack[0] ?? places[0]?.season ?? null, places[0]?.number ?? 2]
  const latest = held.reduce<Single | undefined>(
    (last, one) => (!last || one.postedAt >= last.postedAt ? one : last),
    undefined,
  )
  if (season === null || !latest) return null
  // A season pack names its season, but not whether that is a new one.
  const subject = { ...sighting, episode: episode.pack.length > 0 ? { ...episode, season } : episode, season, number }
  const rival = nearestTo(
    postedAt,
    held.filter((one) => areUnlinked(subject, one)),
  )
  const goesOn =
    !areUnlinked(subject, latest) &&
    held.some((one) => !areUnlinked(subject, one) && one.season === season && isAfter(subject, one))
  if (rival && !goesOn)
    return mayCountOn(subject, rival)
      ? doubtAboutRunning(show, subject, rival)
      : doubtAboutSeasoned(show, subject, rival, seen)
  const isFarOn = singlesOf([sighting]).length > 0 && subject.number - latest.number >= MIN_OFFSET
  return isFarOn && !held.some((one) => isAfter(one, subject)) ? doubtAboutJump(show, subject, latest, seen) : null
}
