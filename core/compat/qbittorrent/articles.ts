import { WeirError } from '../../../shared/util/errors'
import { decodeEntities } from '../../platform/markup/html-text'
import { resolveLink } from '../../platform/markup/links'
import { toItems } from '../../sources/feed/entry'
import type { Entry } from '../../sources/feed/entry-shape'
import type { ImportedFeed } from '../bundle'
import { isRecord } from './rule-file'

const OWN_KEYS = ['id', 'date', 'title', 'author', 'description', 'link', 'torrentURL']

function toEntry(stored: Record<string, unknown>, feedUrl: string): Entry {
  const text = (key: string): string => (typeof stored[key] === 'string' ? stored[key].trim() : '')
  const [link, download] = [resolveLink(text('link'), feedUrl), resolveLink(text('torrentURL'), feedUrl)]
  const others = Object.keys(stored).filter((key) => !OWN_KEYS.includes(key) && text(key))
  return {
    guid: text('id'),
    title: decodeEntities(text('title')),
    link,
    dates: [text('date')],
    categories: [text('category')],
    html: text('description'),
    author: text('author'),
    // Without an enclosure qBittorrent repeats the link here, which may be a page.
    enclosures:
      download && download !== link ? [{ url: download, type: 'application/x-bittorrent', length: null }] : [],
    fields: new Map(others.map((key) => [key.toLowerCase().replace(/[_-]/g, ''), text(key)])),
  }
}

/** A feed's stored articles, as the parser would have given them. */
export function convertArticles(content: unknown, feedUrl: string): NonNullable<ImportedFeed['articles']> {
  if (!Array.isArray(content)) throw new WeirError('it is not a list of articles')
  const stored = content.filter(isRecord)
  return toItems(stored.map((article) => toEntry(article, feedUrl))).map((item, index) => {
    const { id, torrentURL, title, isRead } = stored[index] ?? {}
    // With no guid to go by, a size guessed from the text would set the article apart from the feed's own copy.
    if (!id || id === torrentURL || id === title) item.size = null
    return { ...item, read: isRead === true }
  })
}
