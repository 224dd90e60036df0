import type { Item } from '../../../shared/model/article'
import type { FilterParameters } from '../../../shared/model/pipe-filter'
import { WeirError } from '../../../shared/util/errors'
import { enclosuresOf } from '../../platform/markup/rss-writer'
import { parseXmlFeed } from '../../sources/feed/xml-feed'
import { readEntry } from './atom-entry'
import type { Scope } from './template'
import { escapeText, toXhtml } from './xhtml'
import { childNamed, childrenOf, parseXml } from './xml'

function datesOf(name: string, time: number | null): Scope {
  const date = time === null ? null : new Date(time)
  const iso = date?.toISOString().replace(/\.\d+Z/, '+00:00')
  return { [name]: date?.toUTCString(), [`${name}_822`]: date?.toUTCString(), [`${name}_iso`]: iso }
}

const dayOf = (item?: Item): string => (item?.published ? new Date(item.published).toISOString().slice(0, 10) : '')

function valuesOfItem(item: Item, previous?: Item): Scope {
  const { guid, title, link, published, categories, torrent, body } = item
  const [enclosure] = enclosuresOf(item)
  return {
    id: guid,
    link,
    title: { markup: escapeText(title).replaceAll('"', '&quot;') },
    title_plain: title,
    summary: { markup: toXhtml(body.summary ?? body.html) },
    content: { markup: toXhtml(body.html) },
    author: body.author,
    author_name: body.author,
    ...datesOf('date', published),
    ...datesOf('published', published),
    ...datesOf('updated', published),
    new_date: dayOf(item) === dayOf(previous) ? '' : dayOf(item),
    enclosure_href: enclosure?.url,
    enclosure_length: enclosure?.length,
    enclosure_type: enclosure?.type,
    info_hash: torrent?.infoHash,
    size: item.size,
    seeders: item.seeders,
    Categories: categories.map((term) => ({ term })),
  }
}

/** What a template can say of an entry or of a whole feed, under the names that Planet Venus uses. */
export function templateValues(input: string, parameters: FilterParameters): Scope {
  const root = parseXml(input).documentElement
  if (root.localName === 'entry') {
    const source = childNamed(root, 'source')
    const told = (source ? childrenOf(source) : []).map(({ localName, textContent }) => [localName, textContent])
    const channel = Object.fromEntries(told.map(([name, value]) => [`channel_${name}`, value]))
    const values = { ...valuesOfItem(readEntry(input)), ...channel }
    return { ...parameters, ...values, Items: [values], Channels: [Object.fromEntries(told)] }
  }
  const feed = parseXmlFeed(input, '')
  if (!feed) throw new WeirError('what it was given is not a feed')
  const { title: name, items } = feed
  const Items = items.map((item, at) => ({ ...valuesOfItem(item, items[at - 1]), channel_name: name }))
  return { name, ...datesOf('date', items[0]?.published ?? null), ...parameters, Items, Channels: [{ name }] }
}
