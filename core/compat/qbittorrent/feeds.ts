import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { accessSchema, MAX_REFRESH_MINUTES, MIN_REFRESH_MINUTES } from '../../../shared/model/feed'
import { MAX_FOLDER_DEPTH, pathOf } from '../../../shared/model/feed-folder'
import { groupBy } from '../../../shared/util/collections'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { plural } from '../../../shared/util/units'
import { readJsonFile } from '../../platform/storage/read-input'
import type { ImportedFeed } from '../bundle'
import { noteEmptyFolders } from '../report-words'
import { convertArticles } from './articles'
import type { QtSettings } from './ini'
import { cookieJarOf, feedProxyOf } from './network'
import { isRecord } from './rule-file'

export interface Listed {
  url: string
  name: string
  folders: string[]
  uid?: string
  seconds?: number
}

/** The feeds of feeds.json, each with the folders that it is in. */
export function listFeeds(content: unknown, notes: string[]): Listed[] {
  const empty: string[] = []
  const listed = listFolder(content, [], notes, empty)
  notes.push(...noteEmptyFolders(empty))
  return listed
}

function listFolder(folder: unknown, folders: string[], notes: string[], empty: string[]): Listed[] {
  if (!isRecord(folder)) throw new WeirError('feeds.json does not hold qBittorrent’s feeds')
  if (folders.length > MAX_FOLDER_DEPTH)
    throw new WeirError(`feeds.json has folders more than ${MAX_FOLDER_DEPTH} deep`)
  if (folders.length > 0 && Object.keys(folder).length === 0) empty.push(pathOf(folders))
  return Object.entries(folder).flatMap(([name, value]): Listed[] => {
    if (typeof value === 'string') return [{ url: value || name, name, folders }]
    if (!isRecord(value)) {
      notes.push(`${[...folders, name].join(' / ')} in feeds.json is neither a feed nor a folder, and was left out`)
      return []
    }
    const { url, uid, refreshInterval } = value
    if (typeof url !== 'string') return listFolder(value, [...folders, name], notes, empty)
    return [{ url, name, folders, uid: typeof uid === 'string' ? uid : undefined, seconds: Number(refreshInterval) }]
  })
}

/** Before feeds.json, the feeds were two lists in the settings. */
export function listOldFeeds(conf: QtSettings): Listed[] {
  const names = conf.list('Rss/streamAlias')
  return conf.list('Rss/streamList').map((path, index) => {
    const folders = path.split('\\')
    return { url: folders.pop() ?? '', name: names[index] ?? '', folders }
  })
}

export function withinIntervals(minutes: number, subject: string, notes: string[]): number {
  const allowed = Math.min(Math.max(Math.round(minutes), MIN_REFRESH_MINUTES), MAX_REFRESH_MINUTES)
  if (allowed !== minutes) notes.push(`${subject} refreshed every ${allowed} minutes, the nearest that Weir allows`)
  return allowed
}

/** qBittorrent reads only web addresses, and someone else's rules must not point Weir at local files. */
export function isOnTheWeb(url: string, notes: string[]): boolean {
  const isWeb = /^\s*(https?|feed):\/*[^/\\\s]/i.test(url) && !/^\s*feed:\/{3}/i.test(url)
  if (!isWeb) notes.push(`The feed “${url}” is not a web address, and was left out`)
  return isWeb
}

async function readArticles(
  { url, uid, name }: Listed,
  dirs: string[],
  notes: string[],
): Promise<ImportedFeed['articles']> {
  const stems = [
    uid?.replace(/[^\da-f]/gi, '').toLowerCase(),
    url.replace(/[\\/:?"*<>|]+/g, '_'),
    url.replace(/[\\/:?"*<>|]/g, '_'),
  ]
  const path = dirs.flatMap((dir) => stems.flatMap((stem) => (stem ? join(dir, `${stem}.json`) : []))).find(existsSync)
  try {
    if (path) return convertArticles(await readJsonFile(path), url)
    notes.push(`Feed ${name}: no stored articles were found, so all that it first lists counts as seen`)
  } catch (error) {
    notes.push(`Feed ${name} comes without its articles: ${messageOf(error)}`)
  }
  return []
}

export async function convertFeeds(
  listed: Listed[],
  conf: QtSettings,
  articleDirs: string[],
  notes: string[],
): Promise<ImportedFeed[]> {
  const [proxy, cookieFor] = [feedProxyOf(conf), cookieJarOf(conf)]
  const namesakes = groupBy(listed, ({ name }) => name)
  const feeds: ImportedFeed[] = []
  for (const one of listed.filter(({ url }) => isOnTheWeb(url, notes))) {
    const { url, folders, seconds = 0 } = one
    const name = namesakes.get(one.name)?.length === 1 ? one.name : [...folders, one.name].join(' / ')
    feeds.push({
      url,
      name: one.name === url ? '' : name,
      folder: pathOf(folders),
      enabled: proxy !== null,
      refreshMinutes: seconds > 0 ? withinIntervals(seconds / 60, `Feed ${name} is`, notes) : null,
      access: accessSchema.parse({ cookie: cookieFor(url), proxy: proxy ?? '' }),
      articles: await readArticles({ ...one, name }, articleDirs, notes),
    })
  }
  const withCookies = feeds.filter(({ access }) => access?.cookie).length
  if (withCookies > 0) notes.push(`Cookies come over for ${plural(withCookies, 'feed')}, each for its own site`)
  if (proxy) notes.push('Feeds are fetched through qBittorrent’s proxy. Edit feed changes that')
  if (proxy === null) notes.push('The feeds come switched off: Weir cannot use their proxy. It takes HTTP and SOCKS5')
  return feeds
}
