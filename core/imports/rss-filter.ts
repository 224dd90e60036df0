import { basename, extname } from 'node:path'
import { madeAddress } from '../feeds/address'
import { readRssFilterConfig } from '../filtered/rss-filter-config'
import { digest } from '../ids'
import type { Bundle } from './bundle'

export async function importRssFilter(path: string): Promise<Bundle> {
  const { title, sets, warnings } = await readRssFilterConfig(path)
  const feed = { url: madeAddress(digest(JSON.stringify(sets))), name: title ?? basename(path, extname(path)) }
  return { feeds: [{ ...feed, source: { kind: 'filtered', sets } }], notes: warnings }
}
