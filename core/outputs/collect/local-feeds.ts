import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { writeFile } from 'atomically'
import type { Item } from '../../../shared/model/article'
import { type PageSource, pageSourceSchema } from '../../../shared/model/page-feed'
import { WeirError } from '../../../shared/util/errors'
import { readAddress } from '../../articles/address'
import { isMapping, readYamlFile } from '../../compat/rss-reader/yaml-file'
import type { Site } from '../../platform/fetch/credentials'
import type { PageCache } from '../../platform/fetch/page-cache'
import { escapeMarkup } from '../../platform/markup/html-text'
import { type Channel, writeRss } from '../../platform/markup/rss-writer'
import { expandHome } from '../../platform/paths'
import { ConfigSection } from '../../platform/storage/config-section'
import { diskCause } from '../../platform/storage/disk-errors'
import type { WorkerPool } from '../../platform/workers/worker-pool'

export const FEED_ARGUMENTS = ['file_name', 'xpath_href', 'xpath_title', 'feed_type']

/** How the `feed` spider makes a file from a page. */
export interface Recipe {
  path: string
  href: string
  title: string
  isRss: boolean
}
export type LocalFeed = Recipe & { url: string }

export async function checkedXPath(section: ConfigSection, key: string, workers: WorkerPool): Promise<string> {
  const expression = section.text(key).trim()
  if (expression) await workers.run('checkXPath', expression).catch((error) => section.refuse(key, error.message))
  return expression
}

export async function readRecipe(section: ConfigSection, workDir: string, workers: WorkerPool): Promise<Recipe> {
  for (const key of FEED_ARGUMENTS.slice(0, 3)) if (!section.text(key).trim()) section.refuse(key, 'it is missing')
  const type = section.text('feed_type').trim().toLowerCase() || 'atom'
  if (type !== 'atom' && type !== 'rss') section.refuse('feed_type', `“${type}” is neither atom nor rss`)
  // In brackets, it cannot be taken for a CSS selector.
  const xpathAt = async (key: string): Promise<string> => {
    const expression = await checkedXPath(section, key, workers)
    return /^[(./]/.test(expression) ? expression : `(/.. | ${expression})`
  }
  return {
    path: resolve(workDir, expandHome(section.text('file_name').trim())),
    href: await xpathAt('xpath_href'),
    title: await xpathAt('xpath_title'),
    isRss: type === 'rss',
  }
}

/** What the folder's feed.yml asks for, if it has one. */
export async function readFeedConfig(workDir: string, workers: WorkerPool): Promise<LocalFeed[]> {
  const path = resolve(workDir, 'feed.yml')
  if (!existsSync(path)) return []
  const root = await readYamlFile(path)
  const pages = root.feed_config ?? {}
  if (!('feed_config' in root) || !isMapping(pages))
    throw new WeirError(`${path}: feed_config: it must map each page’s address to its settings`)
  const feeds: LocalFeed[] = []
  for (const [url, value] of Object.entries(pages)) {
    const section = new ConfigSection(`${path}: feed_config[${url}].`, value ?? {})
    const recipe = await readRecipe(section, workDir, workers)
    if (feeds.some((feed) => feed.path === recipe.path)) section.refuse('file_name', 'another page has this file too')
    feeds.push({ ...recipe, url: section.at('address', () => readAddress(url)) })
  }
  return feeds
}

export function pageSourceOf({ url, href, title }: LocalFeed): PageSource {
  return pageSourceSchema.parse({ kind: 'page', listings: [{ url, link: href, title }] })
}

function writeAtom({ title, link, items }: Channel): string {
  const updated = `<updated>${new Date().toISOString()}</updated>`
  const head = (name: string, url: string): string =>
    `<title>${escapeMarkup(name)}</title><id>${escapeMarkup(url)}</id><link href="${escapeMarkup(url)}"/>${updated}`
  const entry = (item: Item): string => `  <entry>${head(item.title, item.link ?? item.guid)}</entry>\n`
  return `<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  ${head(title, link)}<author><name>${escapeMarkup(title)}</name></author>
${items.map(entry).join('')}</feed>
`
}

/** A page that fails leaves the earlier file as it is. */
export async function writeLocalFeed(
  { pages, workers }: { pages: PageCache; workers: WorkerPool },
  feed: LocalFeed,
  site: Site,
): Promise<void> {
  const document = await pages.get({ url: feed.url, site })
  const [listing] = pageSourceOf(feed).listings as [PageSource['listings'][number]]
  const { title, items } = await workers.run('readListing', { document, listing })
  const channel = { title: title || feed.url, link: feed.url, description: title || feed.url, items }
  await writeFile(feed.path, feed.isRss ? writeRss(channel) : writeAtom(channel)).catch((error) => {
    throw new WeirError(`Cannot save ${feed.path}: ${diskCause(error)}`)
  })
}
