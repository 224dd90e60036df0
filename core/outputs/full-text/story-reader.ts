import { WeirError } from '../../../shared/util/errors'
import { isMagnet } from '../../../shared/util/magnet'
import type { Site } from '../../platform/fetch/credentials'
import { OffLimitsError } from '../../platform/fetch/failures'
import type { PageCache } from '../../platform/fetch/page-cache'
import { digest } from '../../platform/ids'
import { Serial } from '../../platform/serial'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import type { Block } from './main-text'
import type { Metadata } from './metadata'
import type { Finders, PageText } from './read-page'

export interface Route extends Finders {
  maxPages: number
  /** Hosts that links may lead to, besides the article's own. */
  hosts?: string[]
}

/** An article, put together from all of its pages. */
export interface Story {
  metadata: Metadata
  blocks: Block[]
  pages: number
  /** True if the article goes on past the page limit. */
  isCutShort: boolean
  /** What its last page cites. */
  sources: string[]
}

type Visited = PageText & { url: string }

const hostOf = (link: string): string => new URL(link).host.replace(/^www\./, '')
const placeOf = (link: string): string => new URL(link).href.replace(/#.*/s, '')
const printOf = ({ blocks }: PageText): string => digest(blocks.map(({ text }) => text).join('\n'))

/** True if `page` has all the text of the one before it, as a page of the article's comments does. */
function repeats(page: PageText, before: PageText): boolean {
  const texts = new Set(page.blocks.map(({ text }) => text))
  return before.blocks.length > 1 && before.blocks.every(({ text }) => texts.has(text))
}

function isPage(bytes: Uint8Array, contentType = ''): boolean {
  const opening = Buffer.from(bytes.subarray(0, 12)).toString('latin1')
  return !/^(d\d+:|%PDF|PK\W)/.test(opening) && /^$|html|xml|^text\/|octet-stream/i.test(contentType)
}

interface Needs {
  pages: PageCache
  workers: WorkerPool
}

/** Follows an article through its "read more" and "next page" links. Full text and collecting both read with this. */
export class StoryReader {
  readonly #with: Needs
  /** One at a time, so that the other workers stay free for feeds and rules. */
  readonly #parsing = new Serial()

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** Throws if any page fails, since half an article would pass for a whole one. */
  async read(link: string, site: Site, { maxPages, hosts = [], ...finders }: Route): Promise<Story> {
    const landing = await this.#visit(link, site, finders)
    const allowed = [hostOf(link), hostOf(landing.url), ...hosts.map((host) => host.replace(/^www\./, ''))]
    const allows = (url: string): boolean => allowed.some((host) => `.${hostOf(url)}`.endsWith(`.${host}`))
    const seen = new Set([link, landing.url].map(placeOf))
    const onward = (links: string[]): string | undefined => links.find((url) => allows(url) && !seen.has(placeOf(url)))
    const follow = async (url: string | undefined, earlierPages?: string[]): Promise<Visited | null> => {
      if (!url) return null
      const page = await this.#visit(url, site, { ...finders, readMore: undefined, earlierPages }, allows).catch(
        (error) => (error instanceof OffLimitsError ? null : Promise.reject(error)),
      )
      const isNew = page !== null && !seen.has(placeOf(page.url))
      seen.add(placeOf(url)).add(placeOf(page?.url ?? url))
      return isNew ? page : null
    }

    const first = (await follow(onward(landing.readMore))) ?? landing
    const pages = [first]
    const prints = new Set([printOf(first)])
    let last = first
    while (pages.length < maxPages) {
      const next = await follow(
        onward(last.nextPage),
        pages.map(({ url }) => url),
      )
      // Some sites answer every number past the end with their last page.
      if (!next || prints.has(printOf(next)) || repeats(next, last)) break
      prints.add(printOf(next))
      pages.push(next)
      last = next
    }
    const blocks = pages.flatMap((page) => page.blocks)
    const gate = pages.find((page) => page.gate)?.gate
    if (gate || blocks.length === 0) throw new WeirError(gate ?? 'the page has no text, or shows it only by script')
    const isCutShort = pages.length === maxPages && onward(last.nextPage) !== undefined
    const sources = [...new Set(last.sources.map(placeOf))].filter((url) => !seen.has(url))
    return { metadata: first.metadata, blocks, pages: pages.length, isCutShort, sources }
  }

  async #visit(url: string, site: Site, finders: Finders, allows?: (url: string) => boolean): Promise<Visited> {
    const document = await this.#with.pages.get({ url, site, allows })
    if (isMagnet(document.url) || !isPage(document.bytes, document.contentType))
      throw new WeirError('the link leads to a file, not a web page')
    const text = await this.#parsing.run(() => this.#with.workers.run('readPage', { document, finders }))
    return { ...text, url: document.url }
  }
}
