import { basename, resolve } from 'node:path'
import {
  type Listing,
  listingSchema,
  MAX_LISTINGS,
  type PageSource,
  pageSourceSchema,
} from '../../../shared/model/page-feed'
import { WeirError } from '../../../shared/util/errors'
import { DAY, HOUR, MINUTE, SECOND } from '../../../shared/util/units'
import { readAddress } from '../../articles/address'
import { ConfigSection } from '../../platform/storage/config-section'
import { readJsonFile } from '../../platform/storage/read-input'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { fromWallTime } from '../../sources/feed/time-zone'

const MAX_TIMEOUT_MS = 2 ** 31 - 1
const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND }
const KEYS: Record<keyof Listing, string> = {
  url: 'Feed.URL',
  indexFilter: 'Feed.IndexFilterPattern',
  index: 'Feed.IndexPattern',
  contentFilter: 'Feed.ContentFilterPattern',
  content: 'Feed.ContentPattern',
  link: 'Feed.LinkSelector',
  title: 'Feed.TitleSelector',
  torrent: 'Feed.TorrentSelector',
  date: 'Feed.DateSelector',
  size: 'Feed.SizeSelector',
  seeders: 'Feed.SeedersSelector',
  datePatterns: 'Feed.PubDatePattern',
}

export interface Target {
  path: string
  /** Blank if the config gives none. */
  title: string
  description: string
  source: PageSource
}

export interface GofeedConfig {
  /** The page cache's folder. It is beside gofeed's database, which Weir never opens. */
  cacheDir: string
  lifetimeMs: number
  targets: Target[]
  warnings: string[]
}

export const titleOf = ({ title, path }: Target): string => title || basename(path)

function readLifetime(text: string): number {
  if (!/^(\d+[dhms])*$/.test(text)) throw new WeirError(`“${text}” is not a lifetime such as "5d3h10m"`)
  const parts = Array.from(text.matchAll(/(\d+)(.)/g), ([, count, unit = '']) => Number(count) * (UNITS[unit] ?? 0))
  return text ? parts.reduce((sum, part) => sum + part) : Number.POSITIVE_INFINITY
}

function listingsOf(target: ConfigSection): Listing[] {
  // gofeed takes an address without a scheme for http.
  const urls = target
    .texts(KEYS.url)
    .map((url) =>
      target.at(KEYS.url, () => readAddress(/^\w+:\/\/|^\/|^\s*$/.test(url.trim()) ? url : `http://${url.trim()}`)),
    )
  if (urls.length === 0) target.refuse(KEYS.url, 'it is missing')
  const count = urls.length > 1 ? urls.length : Math.max(target.texts(KEYS.index).length, 1)
  if (count > MAX_LISTINGS) target.refuse(KEYS.url, `a target may have ${MAX_LISTINGS} index pages at most`)

  const { url: _, datePatterns: datesKey, ...paired } = KEYS
  const dates = target.texts(datesKey)
  return Array.from({ length: count }, (_, position) => {
    const fields = Object.entries(paired).map(([field, key]) => {
      const values = target.texts(key)
      if (values.length > 1 && values.length !== count)
        target.refuse(
          key,
          `it has ${values.length} entries, and must have one${count > 1 ? `, or one for each of the ${count} index pages` : ''}`,
        )
      return [field, target.checked(key, listingSchema.shape.index, values[position] ?? values[0])]
    })
    const own = dates.length === count ? dates.slice(position, position + 1) : dates
    const datePatterns = target.checked(datesKey, listingSchema.shape.datePatterns, own)
    return { ...Object.fromEntries(fields), url: urls[position] ?? urls[0], datePatterns }
  })
}

async function targetOf(target: ConfigSection, timeoutMs: number | null, workers: WorkerPool): Promise<Target> {
  const path = target.text('Feed.Path') || target.refuse('Feed.Path', 'it is missing')
  const listings = listingsOf(target)
  for (const listing of listings) {
    const fault = await workers.run('findFault', listing)
    if (fault) target.refuse(KEYS[fault.field], fault.cause)
  }
  const timeZone = target.text('Feed.TimeZone').trim()
  target.at('Feed.TimeZone', () => fromWallTime(0, timeZone || undefined))
  const intervalSeconds = target.checked(
    'Request.Interval',
    pageSourceSchema.shape.intervalSeconds,
    target.number('Request.Interval'),
  )
  return {
    path: resolve(path),
    title: target.text('Feed.Title'),
    description: target.text('Feed.Description'),
    source: pageSourceSchema.parse({ kind: 'page', listings, timeZone, intervalSeconds, timeoutMs }),
  }
}

/** A gofeed config in Weir's own types. Paths are from the working folder. A fault names the file, the key and the cause. */
export async function readGofeedConfig(path: string, workers: WorkerPool): Promise<GofeedConfig> {
  const root = new ConfigSection(`${path}: `, await readJsonFile(path))
  const database = resolve(root.text('CacheDB') || 'cache.db')
  const lifetime = root.text('CacheLifetime').trim()
  const lifetimeMs = root.at('CacheLifetime', () => readLifetime(lifetime))
  const timeoutMs = Math.min(Math.ceil(root.number('HttpTimeout')), MAX_TIMEOUT_MS) || null
  const sections = root.sections('Targets')
  if (sections.length === 0) root.refuse('Targets', 'it lists no target')

  const taken = new Map([
    [resolve(path), 'this config'],
    [database, 'CacheDB'],
  ])
  const targets: Target[] = []
  for (const [position, section] of sections.entries()) {
    const target = await targetOf(section, timeoutMs, workers)
    if (taken.has(target.path)) section.refuse('Feed.Path', `it is the same file as ${taken.get(target.path)}`)
    taken.set(target.path, `that of Targets[${position}]`)
    targets.push(target)
  }
  const warnings = [root, ...sections].flatMap((section) => section.unread())
  return { cacheDir: `${database}.pages`, lifetimeMs, targets, warnings }
}
