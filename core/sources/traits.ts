import { isDeepStrictEqual } from 'node:util'
import type { FeedDraft } from '../../shared/model/feed'

export interface Traits {
  /** A page feed or a filtered feed. No other reader could get it from its address, so Weir can publish it. */
  isMadeByWeir: boolean
  /** It has no site of its own, and takes its items from other feeds. */
  isDerived: boolean
  /** The ids of the user's feeds that it takes items from. */
  drawsOn: string[]
  /** Some of its items come from the network, and so have not been through the filters for all feeds. */
  fetches: boolean
}

/** All that the rest of Weir needs to know of a feed's kind. */
export function traitsOf({ source }: Pick<FeedDraft, 'source'>): Traits {
  if (source.kind !== 'filtered')
    return { isMadeByWeir: source.kind === 'page', isDerived: false, drawsOn: [], fetches: true }
  const inputs = source.sets.flatMap(({ sources }) => sources)
  const drawsOn = inputs.flatMap((input) => ('feedId' in input ? input.feedId : []))
  return { isMadeByWeir: true, isDerived: true, drawsOn, fetches: drawsOn.length < inputs.length }
}

export function isSameKind(a: Pick<FeedDraft, 'source'>, b: Pick<FeedDraft, 'source'>): boolean {
  return a.source.kind === b.source.kind
}

export function differ(before: FeedDraft, after: FeedDraft, ...keys: (keyof FeedDraft)[]): boolean {
  return keys.some((key) => !isDeepStrictEqual(before[key], after[key]))
}
