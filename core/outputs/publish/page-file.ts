import { writeFile } from 'atomically'
import { WeirError } from '../../../shared/util/errors'
import { maskUrl } from '../../../shared/util/secrets'
import { escapeMarkup } from '../../platform/markup/html-text'
import { type Channel, writeRss } from '../../platform/markup/rss-writer'
import { diskCause } from '../../platform/storage/disk-errors'
import { type Scraped, type Scraping, scrape } from '../../sources/page/scraper'

export interface PageFile {
  path: string
  format: 'rss' | 'atom'
  /** The title and the description default to the page's title. */
  title?: string
  description?: string
}

function writeAtom({ title, link, items }: Channel): string {
  const updated = `<updated>${new Date().toISOString()}</updated>`
  const head = (name: string, url: string): string =>
    `<title>${escapeMarkup(name)}</title><id>${escapeMarkup(url)}</id><link href="${escapeMarkup(url)}"/>${updated}`
  return `<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  ${head(title, link)}<author><name>${escapeMarkup(title)}</name></author>
${items.map((item) => `  <entry>${head(item.title, item.link ?? item.guid)}</entry>\n`).join('')}</feed>
`
}

/** Reads web pages and saves their items as a feed, newest first. Pages that fail leave the earlier file as it is. */
export async function writePageFile(
  scraping: Scraping,
  { path, format, title, description }: PageFile,
): Promise<Scraped> {
  const scraped = await scrape(scraping)
  const link = maskUrl(scraping.site.url)
  const items = scraped.items.toSorted((a, b) => (b.published ?? 0) - (a.published ?? 0))
  const name = title ?? (scraped.title || link)
  const channel = { title: name, link, description: description ?? name, items }
  await writeFile(path, format === 'rss' ? writeRss(channel) : writeAtom(channel)).catch((error) => {
    throw new WeirError(`Cannot save ${path}: ${diskCause(error)}`)
  })
  return scraped
}
