import type { Item } from '../../../shared/model/article'
import type { Listing, PageSource } from '../../../shared/model/page-feed'
import { InputError, messageOf, RanAway, WeirError } from '../../../shared/util/errors'
import { isMagnet } from '../../../shared/util/magnet'
import { maskUrl } from '../../../shared/util/secrets'
import { DAY, plural, SECOND } from '../../../shared/util/units'
import { readAddress } from '../../articles/address'
import { anonymousSite, type Site, sharesOrigin } from '../../platform/fetch/credentials'
import type { Page, PageRequest } from '../../platform/fetch/page-cache'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { fromWallTime } from '../feed/time-zone'
import type { Content, Listed } from './extract'
import { isTorrentLink } from './row'

export interface Scraping {
  source: PageSource
  /** The feed's own address and secrets. */
  site: Site
  workers: WorkerPool
  getPage(request: PageRequest): Promise<Page>
  /** The item as it is to be stored, given what was stored before. */
  settle?(listed: Listed, now: number): Item
  /** An earlier result for the item, which spares its page a visit. */
  recall?(item: Item, listing: Listing): Item | undefined
  /** Whether an item stays, without its text, when its page cannot be fetched. */
  keepsUnfetched?(listing: Listing): boolean
  /** Items past this many are left as the index gives them. */
  maxVisits?: number
  onNote?(note: string): void
}

export interface Scraped {
  title: string
  items: Item[]
  /** For each listing that could be read, all that it lists. */
  answered: Map<Listing, Item[]>
  problems: string[]
}

/** An index page on another site gets neither the feed's secrets nor its reach into the local network. */
export function siteOfListing({ url }: Listing, home: Site): Site {
  if (url === home.url || sharesOrigin(new URL(home.url), new URL(url))) return home
  const { proxy, userAgent, trustedHosts } = home.access
  const { host, hostname, protocol } = new URL(url)
  const isDowngrade = home.url.startsWith('https:') && protocol !== 'https:'
  const isTrusted =
    !isDowngrade && trustedHosts.some((trusted) => [host, hostname].includes(trusted.trim().toLowerCase()))
  return { url, access: isTrusted ? home.access : { ...anonymousSite(url).access, proxy, userAgent } }
}

const LABELS: Partial<Record<keyof Listing, string>> = {
  indexFilter: 'index filter',
  index: 'index pattern',
  contentFilter: 'content filter',
  content: 'content pattern',
  datePatterns: 'date pattern',
}

/** The source with its addresses completed. Throws if anything in it is invalid. */
export async function checkSource(source: PageSource, workers: WorkerPool): Promise<PageSource> {
  fromWallTime(0, source.timeZone || undefined)
  for (const listing of source.listings) {
    const fault = await workers.run('findFault', listing)
    if (fault) throw new InputError(`The ${LABELS[fault.field] ?? `${fault.field} selector`}: ${fault.cause}`)
  }
  return { ...source, listings: source.listings.map((listing) => ({ ...listing, url: readAddress(listing.url) })) }
}

function describeUnread(dates: string[], { datePatterns }: Listing): string {
  const example = `“${dates[0]?.slice(0, 60)}”`
  const which =
    dates.length > 1
      ? `${plural(dates.length, 'date')} do not read, such as ${example}`
      : `The date ${example} does not read`
  const remedy = datePatterns.some(Boolean) ? 'Mend the date patterns' : 'Give a date pattern'
  return `${which}. ${remedy}, or rules cannot tell how old such an item is.`
}

class Scraper {
  readonly #job: Scraping
  readonly #seen = new Set<string>()
  readonly #result: Scraped = { title: '', items: [], answered: new Map(), problems: [] }
  #visits = 0

  constructor(job: Scraping) {
    this.#job = job
  }

  async run(): Promise<Scraped> {
    const { listings } = this.#job.source
    const { problems, answered } = this.#result
    for (const listing of listings) {
      const report = (problem: string): unknown =>
        problems.push(listings.length > 1 ? `${maskUrl(listing.url)}: ${problem}` : problem)
      await this.#readListing(listing, report).catch((error) => report(messageOf(error)))
    }
    if (answered.size === 0) throw new WeirError(problems.join('; '))
    return this.#result
  }

  #get(url: string, listing: Listing, maxAgeMs = 0): Promise<Page> {
    const { source, site, getPage } = this.#job
    const { intervalSeconds, timeoutMs, mayStandIn } = source
    const limits = { gapMs: intervalSeconds * SECOND, timeoutMs: timeoutMs ?? undefined, maxAgeMs, mayStandIn }
    return getPage({ url, site: siteOfListing(listing, site), ...limits })
  }

  async #readListing(listing: Listing, report: (problem: string) => void): Promise<void> {
    const { workers, source, settle = ({ item }) => item, onNote } = this.#job
    const document = await this.#get(listing.url, listing)
    // The ages on a copy that stands in were true when it was made.
    const now = Math.min(document.servedAt, Date.now())
    const read = await workers.run('readListing', { document, listing, timeZone: source.timeZone, now })
    const listed = read.listed.map((one) => settle(one, now))
    if (read.unreadDates.length > 0) onNote?.(describeUnread(read.unreadDates, listing))
    const unseen = listed.filter(({ guid }) => !this.#seen.has(guid) && this.#seen.add(guid))
    const kept: Item[] = []
    const causes = new Map<Item, string>()
    for (const item of unseen) {
      try {
        kept.push(await this.#completed(item, listing))
      } catch (error) {
        if (error instanceof RanAway) throw error
        causes.set(item, messageOf(error))
        onNote?.(`${maskUrl(item.link ?? '')} is left out: ${messageOf(error)}`)
      }
    }
    // One unreadable page among many is usual. Only the newest is reported, since the site may have changed.
    const cause = unseen[0] && causes.get(unseen[0])
    if (cause && kept.length === 0) throw new WeirError(`none of the linked pages could be read: ${cause}`)
    if (cause && !onNote) report(`“${unseen[0]?.title}” is left out: ${cause}`)
    if (document.standsInBecause) (onNote ?? report)(`a cached copy stands in: ${document.standsInBecause}`)
    this.#result.title ||= read.title
    this.#result.items = this.#result.items.concat(kept)
    this.#result.answered.set(listing, listed)
  }

  async #completed(item: Item, listing: Listing): Promise<Item> {
    const { workers, source, recall, keepsUnfetched, maxVisits = Infinity } = this.#job
    const { link } = item
    if (!listing.content.trim() || !link || isTorrentLink(link)) return item
    const filled = ({ html }: Item['body'], { published, torrent, size, seeders }: Omit<Content, 'html'>): Item => ({
      ...item,
      published: item.published ?? published,
      torrent: item.torrent ?? torrent,
      size: item.size ?? size,
      seeders: item.seeders ?? seeders,
      linkMayBeTorrent: undefined,
      body: { ...item.body, html },
    })
    const earlier = recall?.(item, listing)
    if (earlier) return filled(earlier.body, earlier)
    if (++this.#visits > maxVisits) return item

    const document = await this.#get(link, listing, recall ? DAY : 0).catch((error) =>
      source.keepEmpty || keepsUnfetched?.(listing) ? null : Promise.reject(error),
    )
    if (!document) return item
    if (isMagnet(document.url) || document.contentType?.includes('bittorrent'))
      return { ...item, torrent: item.torrent ?? { url: link, infoHash: null } }
    const content = await workers
      .run('readContent', { document, listing, timeZone: source.timeZone })
      .catch((error) => (source.keepEmpty && !(error instanceof RanAway) ? null : Promise.reject(error)))
    if (!content?.html && !source.keepEmpty) throw new WeirError('its description is empty')
    const published = content?.published ?? document.modifiedAt
    return filled({ html: content?.html ?? '' }, { ...(content ?? item), published })
  }
}

/** Reads the index pages, then the pages they link to. One failed index page leaves the rest; throws if all fail. */
export function scrape(job: Scraping): Promise<Scraped> {
  return new Scraper(job).run()
}
