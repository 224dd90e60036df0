import { resolve } from 'node:path'
import { type PageSource, pageSourceSchema } from '../../../shared/model/page-feed'
import { anonymousSite, type Site } from '../../platform/fetch/credentials'
import type { Page, PageCache, PageRequest } from '../../platform/fetch/page-cache'
import { expandHome } from '../../platform/paths'
import type { ConfigSection } from '../../platform/storage/config-section'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { writePageFile } from '../publish/page-file'

export const FEED_ARGUMENTS = ['file_name', 'xpath_href', 'xpath_title', 'feed_type']

export interface Needs {
  pages: PageCache
  workers: WorkerPool
}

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
  // Brackets around the XPath keep it from being taken for a CSS selector.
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

export function pageSourceOf({ url, href, title }: LocalFeed): PageSource {
  return pageSourceSchema.parse({ kind: 'page', listings: [{ url, link: href, title }] })
}

export async function writeLocalFeed({ pages, workers }: Needs, feed: LocalFeed, site: Site): Promise<void> {
  const getPage = ({ url }: PageRequest): Promise<Page> => pages.get({ url, site })
  const scraping = { source: pageSourceOf(feed), site: anonymousSite(feed.url), workers, getPage }
  await writePageFile(scraping, { path: feed.path, format: feed.isRss ? 'rss' : 'atom' })
}
