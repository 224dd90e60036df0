import type { Item } from '../../../shared/model/article'
import type { FilterSource, RuleSet } from '../../../shared/model/filtered-feed'
import { remember } from '../../../shared/util/collections'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { maskSecrets } from '../../../shared/util/secrets'
import { viaOf } from '../../articles/origins'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { keptBy } from './blocks'

export class NoSourceAnswered extends WeirError {}

export interface SourceReader {
  nameOf(source: FilterSource): string
  itemsOf(source: FilterSource, set: RuleSet): Promise<Item[]>
}

export interface SetsOutcome {
  /** Newest first. Each says by `via` which source it came from. */
  kept: Item[]
  rejected: Item[]
  /** The `via` of each source that answered. */
  answered: string[]
  /** Why each of the other sources failed. */
  problems: string[]
}

const newestFirst = (a: Item, b: Item): number => (b.published ?? 0) - (a.published ?? 0)

function firstOfEach(items: Item[], keyOf: (item: Item) => string | null): Item[] {
  const seen = new Set<string>()
  return items.filter((item) => {
    const key = keyOf(item)
    return !key || (!seen.has(key) && seen.add(key))
  })
}

/** Merges each set's sources, removes duplicates, then applies its blocks. One failed source leaves the rest. */
export async function applySets(workers: WorkerPool, sets: RuleSet[], reader: SourceReader): Promise<SetsOutcome> {
  const read = new Map<string, Promise<Item[] | null>>()
  const problems: string[] = []
  const itemsOf = (source: FilterSource, set: RuleSet): Promise<Item[] | null> =>
    remember(read, viaOf(source), () =>
      reader.itemsOf(source, set).then(
        (items) => items.map((item) => ({ ...item, via: viaOf(source) })),
        (error) => {
          problems.push(maskSecrets(`${reader.nameOf(source)}: ${messageOf(error)}`))
          return null
        },
      ),
    )

  const keptBySet = await Promise.all(
    sets.map(async (set) => {
      const lists = await Promise.all(set.sources.map((source) => itemsOf(source, set)))
      let items = [...new Set(lists)].flatMap((list) => list ?? []).sort(newestFirst)
      if (set.uniqueTitles) items = firstOfEach(items, ({ title }) => title)
      if (set.uniqueLinks) items = firstOfEach(items, ({ link }) => link)
      return keptBy(workers, set.blocks, items)
    }),
  )
  const kept = new Set(keptBySet.flat())
  const answers = await Promise.all([...read].map(async ([via, items]) => ({ via, items: await items })))
  return {
    kept: [...kept].sort(newestFirst),
    rejected: answers.flatMap(({ items }) => items?.filter((item) => !kept.has(item)) ?? []),
    answered: answers.flatMap(({ via, items }) => (items ? via : [])),
    problems: problems.sort(),
  }
}
