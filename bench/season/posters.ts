import { DAY, HOUR } from '../../shared/util/units'
import type { Dice } from './dice'
import { ALL_EPISODES, EPISODES, type Posting } from './model'

export interface Release {
  /** Two for a double episode, and all for a pack. */
  episodes: number[]
  resolution: number
  isFix: boolean
}

/** A group, as it posts one show. */
export interface Poster {
  group: string
  feed: Posting['feed']
  /** How long after the broadcast it posts. */
  hours: [least: number, most: number]
  resolutions: number[]
  title(release: Release): string
  /** A dub, other subtitles or another show. */
  isUnwanted?: boolean
  /** The episodes that it never posts. */
  leavesOut?: number[]
  /** It posts these two as one file. */
  joins?: [number, number]
  hasPack?: boolean
}

export interface Run {
  show: string
  dice: Dice
  airs(episode: number): number
}

const WANTED_RESOLUTION = 1080
const SKIP_CHANCE = 0.08
const FIX_CHANCE = 0.07

export const from = (first: number): number[] => ALL_EPISODES.filter((episode) => episode >= first)

function postingOf({ show }: Run, poster: Poster, release: Release, at: number): Posting {
  const { group, feed, isUnwanted } = poster
  const { episodes, resolution, isFix } = release
  const isWanted = !isUnwanted && resolution === WANTED_RESOLUTION
  return { title: poster.title(release), at, feed, ...(isWanted && { holds: { show, episodes, group, isFix } }) }
}

export function packOf(run: Run, poster: Poster, at: number): Posting {
  const release = { episodes: ALL_EPISODES, resolution: WANTED_RESOLUTION, isFix: false }
  const files = ALL_EPISODES.map((episode) => poster.title({ ...release, episodes: [episode] }))
  return { ...postingOf(run, poster, release, at), files }
}

function postAll(run: Run, poster: Poster): Posting[] {
  const { dice, airs } = run
  const postings = ALL_EPISODES.flatMap((episode) => {
    if (poster.leavesOut?.includes(episode) || poster.joins?.[1] === episode) return []
    const episodes = poster.joins?.[0] === episode ? poster.joins : [episode]
    const at = airs(episodes.at(-1) ?? episode) + dice.between(...poster.hours) * HOUR
    const fixedAt = dice.chance(FIX_CHANCE) ? at + dice.between(2, 40) * HOUR : null
    return poster.resolutions.flatMap((resolution) => {
      const post = (isFix: boolean, time: number): Posting =>
        postingOf(run, poster, { episodes, resolution, isFix }, time + dice.between(0, 0.4) * HOUR)
      return [post(false, at), ...(fixedAt ? [post(true, fixedAt)] : [])]
    })
  })
  return poster.hasPack ? [...postings, packOf(run, poster, airs(EPISODES) + dice.between(2, 6) * DAY)] : postings
}

/** Every group skips an episode now and then, but each episode is to be had from someone, if only in a pack. */
export function postShow(run: Run, posters: Poster[]): { first: string; postings: Posting[] } {
  for (;;) {
    const postings = posters.flatMap((poster) => {
      const skipped = from(2).filter(() => run.dice.chance(SKIP_CHANCE))
      return postAll(run, { ...poster, leavesOut: [...(poster.leavesOut ?? []), ...skipped] })
    })
    const held = new Set(postings.flatMap(({ holds }) => holds?.episodes ?? []))
    if (held.size === EPISODES) return { first: postings.find(({ holds }) => holds)?.title ?? '', postings }
  }
}

/** Unwanted titles, each at some time of the run. */
export function scatter({ dice, airs }: Run, feed: Posting['feed'], titles: string[]): Posting[] {
  return titles.map((title) => ({ title, feed, at: dice.between(airs(1), airs(EPISODES)) }))
}

/** The season before, as it was posted a year ago. Only a search finds it. */
export function lastYear(run: Run, poster: Poster): Posting[] {
  const past = { ...run, airs: (episode: number) => run.airs(episode) - 364 * DAY }
  return postAll(past, { ...poster, isUnwanted: true, hasPack: true })
}
