import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { check } from '../../../shared/api/contract'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { readJsonFile, readTextFile } from '../../platform/storage/read-input'
import type { Bundle, Destination } from '../bundle'
import { convertFeeds, isOnTheWeb, listFeeds, listOldFeeds } from './feeds'
import { categoriesSchema, Folders } from './folders'
import { QtSettings } from './ini'
import { type Layout, locateProfile } from './locate'
import { lostRestrictionOf } from './network'
import { convertPreferences, habitsOf } from './preferences'
import { holdsRules, isRecord } from './rule-file'
import { convertRules } from './rules'
import { convertSession } from './session'

const PROGRAM = 'qBittorrent'
const BINDING_UNKNOWN = 'If qBittorrent was bound to a VPN, choose its interface or proxy in Settings → Network'

/** Reads a file that a profile need not have. A fault in it is given with its path. */
async function readIfThere<Value>(
  path: string | undefined,
  read: (path: string) => Promise<Value>,
): Promise<Value | null> {
  if (!path || !existsSync(path)) return null
  return read(path).catch((error) => {
    throw new WeirError(messageOf(error).includes(path) ? messageOf(error) : `${path}: ${messageOf(error)}`)
  })
}

function asRules(content: unknown): Record<string, unknown> {
  if (holdsRules(content) || (isRecord(content) && Object.keys(content).length === 0)) return content
  throw new WeirError('these are not qBittorrent’s rules')
}

/** The exported rules alone. The feeds that they name come too. */
export async function bundleOfRules(path: string, content: unknown): Promise<Bundle> {
  const notes: string[] = []
  const folders = new Folders({}, { defaultFolder: '', downloadDir: '', isAutomatic: false, usesCategoryPaths: false })
  const rules = convertRules(asRules(content), { folders, takeFixes: true }, notes)
  const urls = [...new Set(rules.flatMap(({ feedUrls }) => feedUrls))].filter((url) => isOnTheWeb(url, notes))
  notes.push(`The rules file holds no settings. ${BINDING_UNKNOWN}`)
  return { origin: { program: PROGRAM, path: await realpath(path) }, feeds: urls.map((url) => ({ url })), rules, notes }
}

async function bundleOfProfile(
  { configDir, settingsFile, articleDirs }: Layout,
  destination: Destination,
): Promise<Bundle> {
  const notes: string[] = []
  const readPart = <Value>(name: string, read: (content: unknown) => Value): Promise<Value | null> =>
    readIfThere(join(configDir, name), async (path) => read(await readJsonFile(path)))

  if (!settingsFile) notes.push(`No qBittorrent.conf or qBittorrent.ini was found. ${BINDING_UNKNOWN}`)
  const conf =
    (await readIfThere(settingsFile, async (path) => new QtSettings(await readTextFile(path)))) ?? new QtSettings('')
  const categories =
    (await readPart('categories.json', (content) => check(categoriesSchema, content))) ??
    Object.fromEntries(conf.map('BitTorrent/Session/Categories').map(([name, save_path]) => [name, { save_path }]))
  const habits = habitsOf(conf, destination, notes)
  const folders = new Folders(categories, habits)
  const listed = (await readPart('rss/feeds.json', (content) => listFeeds(content, notes))) ?? listOldFeeds(conf)
  const stored = await readPart('rss/download_rules.json', asRules)
  const settingsDir = settingsFile ? dirname(settingsFile) : configDir
  if (!stored && ['conf', 'ini'].some((ending) => existsSync(join(settingsDir, `qBittorrent-rss.${ending}`))))
    notes.push('Its rules are in a form from before qBittorrent 4. Start a newer qBittorrent once, then import again')
  const takeFixes = conf.flag('RSS/AutoDownloader/DownloadRepacks') ?? true

  return {
    origin: { program: PROGRAM, path: await realpath(configDir) },
    boundTo: lostRestrictionOf(conf),
    feeds: await convertFeeds(listed, conf, articleDirs, notes),
    rules: convertRules(stored ?? {}, { folders, takeFixes }, notes),
    settings: {
      ...convertPreferences(conf, destination, notes),
      ...(await convertSession(conf, destination.settings.current, notes)),
      downloadDir: habits.downloadDir,
      categories: folders.asSettings(notes),
    },
    notes,
  }
}

/** A profile, any of its folders, or the exported rules. */
export async function importQbittorrent(path: string, destination: Destination): Promise<Bundle> {
  const layout = locateProfile(path)
  return layout ? bundleOfProfile(layout, destination) : bundleOfRules(path, await readJsonFile(path))
}
