import { basename, extname } from 'node:path'
import { madeAddress } from '../../articles/address'
import { digest } from '../../platform/ids'
import type { Bundle } from '../bundle'
import { readRssFilterConfig } from './config'

export async function importRssFilter(path: string): Promise<Bundle> {
  const { title, sets, warnings } = await readRssFilterConfig(path)
  const feed = { url: madeAddress(digest(JSON.stringify(sets))), name: title ?? basename(path, extname(path)) }
  return { feeds: [{ ...feed, source: { kind: 'filtered', sets } }], notes: warnings }
}
