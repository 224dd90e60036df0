import { MAX_PAGES } from '../../../shared/model/full-text'
import { messageOf } from '../../../shared/util/errors'
import { maskUrl } from '../../../shared/util/secrets'
import { plural } from '../../../shared/util/units'
import type { EventLog } from '../../platform/event-log'
import type { Site } from '../../platform/fetch/credentials'
import type { ConfigSection } from '../../platform/storage/config-section'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import type { Metadata } from '../full-text/metadata'
import type { Route, Story, StoryReader } from '../full-text/story-reader'
import { checkedXPath } from './local-feeds'

const MAX_SOURCES = 20
export const READ_MORE_ARGUMENTS = [
  'read_more',
  'read_more_xpath',
  'read_next',
  'read_next_contains',
  'source_contains',
  'source_parent_contains',
]

export interface Needs {
  stories: StoryReader
  closing: AbortSignal
  log: EventLog
}

export interface ArticleItem extends Metadata {
  acquired_time: string
  body: string
  item_type: 'ArticleItem'
  character_count: number
  sources: ArticleItem[]
}

/** What the arguments say of the route. The feed's full-text settings give the rest. */
export async function readRoute(args: ConfigSection, workers: WorkerPool): Promise<Partial<Route>> {
  const [more, whole, part, cited, parentContains] = [
    'read_more',
    'read_next',
    'read_next_contains',
    'source_contains',
    'source_parent_contains',
  ].map((key) => args.text(key).trim())
  const xpath = await checkedXPath(args, 'read_more_xpath', workers)
  const nextPage = part ? { contains: [part] } : whole && { is: [whole] }
  return {
    ...(more && { readMore: { is: [more], contains: [more] } }),
    ...(xpath && { readMore: { xpath } }),
    ...(nextPage && { nextPage, maxPages: MAX_PAGES }),
    sources: cited ? { contains: [cited] } : { parentContains },
  }
}

function itemOf({ metadata, blocks }: Story, sources: ArticleItem[]): ArticleItem {
  const xml = blocks.map((block) => block.xml).join('')
  const letters = xml.replace(/<[^>]*>|\s/g, '').replace(/&#?\w+;/g, '&')
  return {
    acquired_time: new Date().toISOString(),
    body: `<main>${xml}</main>`,
    ...metadata,
    item_type: 'ArticleItem',
    character_count: [...letters].length,
    sources,
  }
}

/** A source that fails is left out: a dead link on another site must not cost the article. */
export async function collectArticle(
  { stories, log, closing }: Needs,
  link: string,
  site: Site,
  route: Route,
): Promise<ArticleItem> {
  const story = await stories.read(link, site, route)
  const warn = (what: string): void => log.warn(`${maskUrl(link)}: ${what}`)
  if (story.isCutShort) warn(`it goes on past the limit of ${plural(route.maxPages, 'page')}`)
  if (story.sources.length > MAX_SOURCES) warn(`only its first ${MAX_SOURCES} sources are read`)
  const sources: ArticleItem[] = []
  for (const url of story.sources.slice(0, MAX_SOURCES)) {
    try {
      sources.push(itemOf(await stories.read(url, site, { maxPages: 1 }), []))
    } catch (error) {
      if (closing.aborted) throw error
      warn(`its source ${maskUrl(url)} is left out: ${messageOf(error)}`)
    }
  }
  return itemOf(story, sources)
}
