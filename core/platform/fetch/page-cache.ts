import { readdir, readFile, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gunzip, gzip } from 'node:zlib'
import { writeFile } from 'atomically'
import * as z from 'zod'
import { DAY, HOUR, SECOND } from '../../../shared/util/units'
import { digest } from '../ids'
import { KeyedSerial } from '../serial'
import { PRIVATE } from '../storage/damage'
import { parseJson } from '../storage/json'
import type { FetchedDocument } from './document'
import { isDown, OffLimitsError } from './failures'
import type { Fetched, Fetcher, FetchRequest } from './fetcher'

const DEFAULT_LIFETIME_MS = 7 * DAY
const ACCEPT = 'text/html, application/xhtml+xml, */*;q=0.8'
const FILE_NAME = /^[a-f\d]{24}\.page\.gz$/

const recordSchema = z.object({
  url: z.string(),
  contentType: z.string().optional(),
  etag: z.string().nullable(),
  lastModified: z.string().nullable(),
  /** When this content was first served. */
  servedAt: z.number(),
  checkedAt: z.number(),
  freshFor: z.number(),
})
type Kept = z.infer<typeof recordSchema> & { bytes: Uint8Array }

export interface Page extends FetchedDocument {
  /** Its Last-Modified, or else when it was first served. */
  modifiedAt: number
  /** When this content was first served, which is what “2 hours ago” on it counts back from. */
  servedAt: number
  /** Why a cached copy stands in for it, if one does. */
  standsInBecause: string | null
}

export interface PageRequest extends Pick<FetchRequest, 'url' | 'site' | 'timeoutMs' | 'gapMs' | 'allows'> {
  /** A copy this young is used even if the site gave it no lifetime. */
  maxAgeMs?: number
  /** A copy older than this is not used at all. Without it, the cache's own lifetime holds. */
  lifetimeMs?: number
  /** When the site is down, a stale copy is better than none. */
  mayStandIn?: boolean
}

export interface CacheOptions {
  dir: string
  /** Infinity keeps pages for ever. */
  lifetimeMs?: number
  /** gzip's, from 0 to 9. */
  compression?: number
}

function freshnessOf({ headers }: Fetched): number {
  const control = headers['cache-control'] ?? ''
  if (/no-cache|no-store/i.test(control)) return 0
  const maxAge = /(?:^|[\s,])max-age="?(\d+)/i.exec(control)?.[1]
  if (maxAge) return (Number(maxAge) - (Number(headers.age) || 0)) * SECOND
  return Date.parse(headers.expires ?? '') - (Date.parse(headers.date ?? '') || Date.now()) || 0
}

function pageOf(
  { url, bytes, contentType, lastModified, servedAt }: Kept,
  standsInBecause: string | null = null,
): Page {
  return { url, bytes, contentType, modifiedAt: Date.parse(lastModified ?? '') || servedAt, servedAt, standsInBecause }
}

/** Web pages, through the one fetcher, kept compressed on disk. Error pages are never kept. */
export class PageCache {
  readonly #fetcher: Fetcher
  readonly #options: Required<CacheOptions>
  readonly #turns = new KeyedSerial()
  #prunedAt = Number.NEGATIVE_INFINITY

  constructor(fetcher: Fetcher, { dir, lifetimeMs = DEFAULT_LIFETIME_MS, compression = 6 }: CacheOptions) {
    this.#fetcher = fetcher
    this.#options = { dir, lifetimeMs, compression }
  }

  /** The page's `url` is where redirects led, which may be a magnet. */
  async get(request: PageRequest): Promise<Page> {
    await this.#prune()
    const { url, site } = request
    // What one site was allowed to see, with its cookie or on its own network, is not for another.
    const name = `${digest(url)}${digest(JSON.stringify([new URL(site.url).origin, site.access]))}.page.gz`
    return this.#turns.run(name, () => this.#get(request, join(this.#options.dir, name)))
  }

  async #get(request: PageRequest, path: string): Promise<Page> {
    const { maxAgeMs = 0, lifetimeMs = this.#options.lifetimeMs, mayStandIn } = request
    const found = await read(path)
    const age = Date.now() - (found?.checkedAt ?? 0)
    const kept = age >= 0 && age < lifetimeMs ? found : null
    if (kept && request.allows?.(kept.url) === false) throw new OffLimitsError()
    if (kept && age < Math.max(kept.freshFor, maxAgeMs)) return pageOf(kept)

    let fetched: Fetched
    try {
      fetched = await this.#fetcher.fetch({ ...request, accept: ACCEPT, validators: kept })
    } catch (error) {
      if (kept && mayStandIn && isDown(error)) return pageOf(kept, (error as Error).message)
      throw error
    }
    const { url, bytes, headers, status } = fetched
    const isSame = kept && (status === 304 || bytes.equals(kept.bytes))
    const served = {
      url,
      bytes,
      contentType: headers['content-type'],
      etag: null,
      lastModified: null,
      servedAt: Date.parse(headers.date ?? '') || Date.now(),
    }
    const page: Kept = { ...(isSame ? kept : served), checkedAt: Date.now(), freshFor: freshnessOf(fetched) }
    page.etag = headers.etag ?? page.etag
    page.lastModified = headers['last-modified'] ?? page.lastModified
    if (!/no-store/i.test(headers['cache-control'] ?? '')) await this.#write(path, page)
    return pageOf(page)
  }

  /** A page that cannot be kept is merely fetched again. */
  async #write(path: string, { bytes, ...record }: Kept): Promise<void> {
    const whole = Buffer.concat([Buffer.from(`${JSON.stringify(record)}\n`), bytes])
    const packed = await promisify(gzip)(whole, { level: this.#options.compression })
    await writeFile(path, packed, { ...PRIVATE, fsync: false }).catch(() => {})
  }

  async #prune(): Promise<void> {
    if (performance.now() - this.#prunedAt < HOUR) return
    this.#prunedAt = performance.now()
    const { dir, lifetimeMs } = this.#options
    for (const name of await readdir(dir).catch(() => [])) {
      const stats = FILE_NAME.test(name) ? await stat(join(dir, name)).catch(() => null) : null
      if (stats && Date.now() - stats.mtimeMs > lifetimeMs) await rm(join(dir, name), { force: true })
    }
  }
}

/** Null if it is missing or damaged. */
async function read(path: string): Promise<Kept | null> {
  const whole = await readFile(path)
    .then(promisify(gunzip))
    .catch(() => Buffer.alloc(0))
  const end = whole.indexOf('\n')
  const record = recordSchema.safeParse(parseJson(whole.toString('utf8', 0, Math.max(end, 0)))).data
  return record ? { ...record, bytes: whole.subarray(end + 1) } : null
}
