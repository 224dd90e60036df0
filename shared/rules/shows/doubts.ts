import { because, type Reason } from '../../model/reason'
import type { Show } from '../../model/show'
import { extend } from '../../util/collections'
import { DAY } from '../../util/units'
import { MIN_OFFSET, mayCountOn, numberingBetween, type Single, singlesOf, TOGETHER_MS } from './numbering'
import { isSameGroup, type Sighting } from './sighting'

const WEEK = 7 * DAY
/** What is posted within this long of something else may be running beside it. */
const BESIDE_MS = 10 * DAY

const isAfter = (a: Single, b: Single): boolean => (a.season - b.season || a.number - b.number) > 0

/**
 * Whether "S01E13" may be the "S02E01" that another group posts beside it. It is not if either group has both seasons,
 * or if that episode of season 1 came out long before.
 */
function mayStayInFirstSeason(first: Single, later: Single, seen: Single[]): boolean {
  if (first.episode.season !== 1 || first.season !== 1 || later.season <= 1) return false
  if (first.number - later.number < MIN_OFFSET || Math.abs(first.postedAt - later.postedAt) > BESIDE_MS) return false
  const tellsApart = ({ episode, season, number, postedAt }: Single): boolean =>
    season > 1
      ? isSameGroup(episode.group, first.episode.group)
      : episode.season === 1 &&
        number >= first.number &&
        (isSameGroup(episode.group, later.episode.group) || postedAt < first.postedAt - BESIDE_MS)
  return ![later, ...seen].some(tellsApart)
}

/** Whether the first may be counting on into the second's season, under no season's number or under the first's. */
const mayRunInto = (running: Single, seasoned: Single, seen: Single[]): boolean =>
  mayCountOn(running, seasoned) || mayStayInFirstSeason(running, seasoned, seen)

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
  if (isEarlier) return null
  // Where it is known how the seasons are counted through, a low number is an old episode unless it keeps in step.
  const isCounted = show.numberings.some(
    ({ written, season, offset }) => written === null && season === rival.season && offset > 0,
  )
  const isInStep = subject.number === rival.number + Math.round((subject.postedAt - rival.postedAt) / WEEK)
  return isCounted && !isInStep ? null : ask(show, subject, rival)
}

/** A release of a later season, of a show that is being taken without seasons. */
function doubtAboutSeasoned(show: Show, subject: Single, rival: Single, seen: Single[]): Reason | null {
  const isSameHands = isSameGroup(subject.episode.group, rival.episode.group)
  const beside = seen.filter(
    (other) => other.postedAt > subject.postedAt - TOGETHER_MS && mayRunInto(other, subject, seen),
  )
  if (subject.number === 1 && (isSameHands || beside.length === 0)) return null
  // The group has changed its count, and this is its next episode whatever the two counts mean.
  const isOvertaken = seen.some(
    (other) => other.season === subject.season && other.number > subject.number && other.postedAt < subject.postedAt,
  )
  if (isSameHands && beside.length === 0 && !isOvertaken) return null
  return ask(show, nearestTo(subject.postedAt, beside) ?? rival, subject)
}

/** The held episode beside which it was posted, if it is another group's and far beyond all that was out by then. */
function jumpedFrom(single: Single, held: Single[], seen: Single[]): Single | undefined {
  const { season, number, postedAt, episode } = single
  const beside = nearestTo(postedAt, held)
  if (!beside || beside.season !== season || number - beside.number < MIN_OFFSET) return undefined
  if (Math.abs(postedAt - beside.postedAt) > BESIDE_MS) return undefined
  if (isSameGroup(episode.group, beside.episode.group)) return undefined
  const between = seen
    .filter((one) => one.season === season && one.postedAt <= postedAt + TOGETHER_MS)
    .filter((one) => one.number > beside.number && one.number < number)
  const steps = [beside, ...between.sort((a, b) => a.number - b.number), single]
  return steps.some((step, at) => step.number - (steps[at - 1] ?? step).number >= MIN_OFFSET) ? beside : undefined
}

/** A count that began with a jump stays in doubt, although the followed one comes nearer to it each week. */
function doubtAboutJump(show: Show, subject: Single, held: Single[], seen: Single[]): Reason | null {
  const { season, episode } = subject
  const own = seen.filter((one) => one.season === season && isSameGroup(one.episode.group, episode.group))
  const first = own.reduce((least, one) => (one.number < least.number ? one : least), subject)
  for (const single of new Set([subject, first])) {
    const beside = jumpedFrom(single, held, seen)
    if (beside) return ask(show, single, beside)
  }
  return null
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
  const subject = extend(sighting, {
    episode: episode.pack.length > 0 ? { ...episode, season } : episode,
    season,
    number,
  })
  const areUnlinked = (a: Single, b: Single): boolean => mayRunInto(a, b, seen) || mayRunInto(b, a, seen)
  const rival = nearestTo(
    postedAt,
    held.filter((one) => areUnlinked(subject, one)),
  )
  const goesOn =
    !areUnlinked(subject, latest) &&
    held.some((one) => !areUnlinked(subject, one) && one.season === season && isAfter(subject, one))
  if (rival && !goesOn)
    return mayRunInto(subject, rival, seen)
      ? doubtAboutRunning(show, subject, rival)
      : doubtAboutSeasoned(show, subject, rival, seen)
  const isNewest = singlesOf([sighting]).length > 0 && !held.some((one) => isAfter(one, subject))
  return isNewest ? doubtAboutJump(show, subject, held, seen) : null
}
