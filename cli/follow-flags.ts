import type { Command } from 'commander'
import type { Follow, Numbering } from '../shared/model/show'
import { readPlace } from '../shared/rules/shows/place'
import { InputError } from '../shared/util/errors'
import { given } from './values'

export interface FollowFlags {
  from?: string
  resolution?: string
  upgradeUntil?: string
  group?: string
  dub?: string
  subtitles?: string
  specials?: boolean
}

export function withFollowFlags(command: Command): Command {
  return command
    .option('--from <episode>', 'the first episode to take, as 1x5 or a date, or "all"')
    .option('--resolution <list>', 'best first, such as 1080,720; the others are fallbacks. "any" for all')
    .option('--upgrade-until <resolution>', 'replace a fallback until a release has this one; "none" for never')
    .option('--group <name>', 'the group whose releases are waited for; "" for none')
    .option('--dub <language>', 'such as german; "" for the original sound')
    .option('--subtitles <language>', 'such as french; "" for English or none named')
    .option('--specials', 'also take specials, OVAs and half episodes')
    .option('--no-specials', 'the opposite')
}

function readResolution(typed: string): number {
  const resolution = /^4k$/i.test(typed.trim()) ? 2160 : Number(/^(\d{3,4})[pi]?$/i.exec(typed.trim())?.[1])
  if (!resolution) throw new InputError(`“${typed}” is not a resolution. Write it as 1080 or 1080p`)
  return resolution
}

function readStart(typed: string): Follow['from'] {
  if (/^all$/i.test(typed.trim())) return 'all'
  const { season, ...place } = readPlace(typed.trim().replace(/^s(?:eason)? ?(\d+)$/i, '$1x1'))
  // A number without a season is in season 1 too, and unlike 1x17 it moves along with a numbering.
  return { ...place, season: season === 1 ? null : season, group: null, postedAt: null }
}

/** The fields that the flags change. */
export function followChanges({
  from,
  resolution,
  upgradeUntil,
  group,
  dub,
  subtitles,
  specials,
}: FollowFlags): Partial<Follow> {
  return given({
    from: from === undefined ? undefined : readStart(from),
    resolutions:
      resolution === undefined ? undefined : /^any$/i.test(resolution) ? [] : resolution.split(',').map(readResolution),
    upgradeUntil:
      upgradeUntil === undefined ? undefined : /^none$/i.test(upgradeUntil) ? null : readResolution(upgradeUntil),
    group,
    dub,
    subtitles,
    withSpecials: specials,
  })
}

/** `2:12` says that season 2 begins after episode 12, so that 17 is its fifth. */
export function readOffset(typed: string): Numbering {
  const [, season, offset] = /^\s*s?(\d{1,3})\s*:\s*\+?(\d{1,4})\s*$/i.exec(typed) ?? []
  if (!Number(season)) throw new InputError(`“${typed}” is not an offset. If 17 is season 2, episode 5, write 2:12`)
  return { written: null, season: Number(season), offset: Number(offset), group: null, since: 0 }
}
