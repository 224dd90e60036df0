import { plural } from '../../../shared/util/units'
import type { Channel } from '../../platform/markup/rss-writer'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import type { AddressSources } from '../../sources/filtered/address-sources'
import { applySets, NoSourceAnswered } from '../../sources/filtered/apply-sets'

/** The feed that an rss-filter config describes, fetched now. */
export async function channelOfConfig(
  path: string,
  workers: WorkerPool,
  addresses: AddressSources,
): Promise<Omit<Channel, 'link'> & { warnings: string[] }> {
  const { readRssFilterConfig } = await import('./config')
  const { title, sets, warnings } = await readRssFilterConfig(path)
  const { kept, rejected, answered, problems } = await applySets(workers, sets, addresses.reader())
  // An empty feed would look to its readers as if everything had been filtered out.
  if (answered.length === 0 && problems.length > 0)
    throw new NoSourceAnswered(`No source answered. ${problems.join('; ')}`)
  const description = `${kept.length} of ${plural(kept.length + rejected.length, 'item')} from ${plural(answered.length, 'source')}`
  return { title: title ?? 'rss-filter', description, items: kept, warnings: [...warnings, ...problems] }
}
