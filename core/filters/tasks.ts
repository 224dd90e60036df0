import type { Item } from '../../shared/model/article'
import type { BuiltInFilter, FilterParameters } from '../../shared/model/pipe-filter'
import { finishesInTime } from '../platform/workers/patterns'
import type { EntrySource } from './markup/atom-entry'

// These run in worker threads, and load the XML libraries when first needed.

export type InnerFilter = { builtIn: BuiltInFilter } | { template: string }

export async function entryOfItem({ item, source }: { item: Item; source: EntrySource }): Promise<string> {
  return (await import('./markup/atom-entry')).writeEntry(item, source)
}

export async function itemOfEntry(xml: string): Promise<Item> {
  return (await import('./markup/atom-entry')).readEntry(xml)
}

/** What the filter prints, or null if it ran out of time. */
export async function runInnerFilter(job: {
  filter: InnerFilter
  input: string
  parameters: FilterParameters
  timeoutMs: number
}): Promise<string | null> {
  const { filter, input, parameters, timeoutMs } = job
  const [{ BUILT_INS }, { fillTemplate }, { templateValues }] = await Promise.all([
    import('./markup/built-ins'),
    import('./markup/template'),
    import('./markup/template-values'),
  ])
  let output: string | null = null
  finishesInTime(() => {
    output =
      'builtIn' in filter
        ? BUILT_INS[filter.builtIn](input, parameters)
        : fillTemplate(filter.template, templateValues(input, parameters))
  }, timeoutMs)
  return output
}

declare module '../platform/workers/worker-pool' {
  interface WorkerTasks {
    entryOfItem: typeof entryOfItem
    itemOfEntry: typeof itemOfEntry
    runInnerFilter: typeof runInnerFilter
  }
}
