import type { Episode } from '../../model/rule'
import { DAY } from '../../util/units'
import { isPack, isRegular } from '../episode'
import { isSameGroup } from './sighting'

/** The first episodes under a new name may have left the feed unseen. */
const MAX_STEPS = 3

/** A single episode, as its title counts it. */
export interface Posting {
  group: string | null
  season: number | null
  number: number
  postedAt: number
}

export function postingOf(episode: Episode | null, postedAt: number): Posting[] {
  const number = episode?.numbers.at(-1)
  if (!episode || number === undefined || !isRegular(episode) || isPack(episode)) return []
  return [{ group: episode.group, season: episode.season, number, postedAt }]
}

/** Where a group has got to with a show, and how long it takes for an episode. */
export interface Run extends Posting {
  periodMs: number
}

/** Null before the group's second episode: until then, its other shows may not have come by in the feed. */
export function runOf(group: string, postings: Posting[]): Run | null {
  const own = postings
    .filter((one) => isSameGroup(one.group, group))
    .sort((a, b) => (b.season ?? 1) - (a.season ?? 1) || b.number - a.number || a.postedAt - b.postedAt)
  const [last] = own
  const before = last && own.find(({ season, number }) => season === last.season && number < last.number)
  return before ? { ...last, periodMs: (last.postedAt - before.postedAt) / (last.number - before.number) } : null
}

export const comesAfter = (run: Run, { group, season, number, postedAt }: Posting): boolean =>
  isSameGroup(group, run.group) && season === run.season && number > run.number && postedAt >= run.postedAt

/** Whether the group's postings under another name begin where the run stops, on the day that it was due. */
export function takesOver(run: Run, postings: Posting[]): boolean {
  const own = postings.filter(({ group }) => isSameGroup(group, run.group))
  const isDue = ({ number, postedAt }: Posting): boolean =>
    number - run.number <= MAX_STEPS && Math.abs(postedAt - run.postedAt - (number - run.number) * run.periodMs) <= DAY
  return own.every((one) => comesAfter(run, one)) && own.some(isDue)
}
