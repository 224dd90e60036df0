import { markedAddress } from '../../sources/page/page-feeds'
import { isSameKind } from '../../sources/traits'
import type { Bundle, Destination } from '../bundle'
import { readGofeedConfig, titleOf } from './config'

export async function importGofeed(path: string, { workers, feeds: here }: Destination): Promise<Bundle> {
  const { targets, warnings } = await readGofeedConfig(path, workers)
  const addresses = targets.map(({ source }) => source.listings[0]?.url ?? '')
  const feeds = targets.map((target, index) => {
    const { source } = target
    const url = addresses[index] ?? ''
    const isTaken = addresses.indexOf(url) < index || !isSameKind(here.withAddress(url) ?? target, target)
    return { url: isTaken ? markedAddress(source) : url, name: titleOf(target), source }
  })
  const differences =
    'Feed.Path, CacheDB and CacheLifetime are for "weir scrape". Here the articles are stored, and pages go in Weir’s own cache'
  return { feeds, notes: [...warnings, differences] }
}
