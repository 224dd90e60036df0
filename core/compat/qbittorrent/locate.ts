import { existsSync, readdirSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { WeirError } from '../../../shared/util/errors'

const NAME = 'qBittorrent'
const FLATPAK = '.var/app/org.qbittorrent.qBittorrent'
/** A `_new` file is a save that was interrupted, and is the later one. */
const SETTINGS_FILES = ['_new.conf', '_new.ini', '.conf', '.ini'].map((ending) => NAME + ending)
/** Where a qBittorrent folder lies in a portable install, a Flatpak, a container's volume or a home folder. */
const PARENTS = ['.', 'profile', 'config', 'Library/Preferences', '.config', 'AppData/Roaming', `${FLATPAK}/config`]

export interface Layout {
  configDir: string
  settingsFile: string | undefined
  /** Where the articles may be, likeliest first. Their files are named by feed, so another profile's never fit. */
  articleDirs: string[]
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory()

function settingsIn(dir: string): string | undefined {
  return SETTINGS_FILES.map((name) => join(dir, name)).find((path) => existsSync(path) && statSync(path).size > 0)
}

function hasRss(dir: string): boolean {
  return ['feeds.json', 'download_rules.json'].some((name) => existsSync(join(dir, 'rss', name)))
}

function isConfigDir(dir: string): boolean {
  return hasRss(dir) || settingsIn(dir) !== undefined
}

function configDirsUnder(parent: string): string[] {
  const names = isFolder(parent) ? readdirSync(parent).filter((name) => /^qbittorrent(_.+)?$/i.test(name)) : []
  return names.sort().flatMap((name) => [join(parent, name, 'config'), join(parent, name)].find(isConfigDir) ?? [])
}

function findConfigDir(dir: string): string {
  const inside = [dir, join(dir, 'config')].find(isConfigDir)
  if (inside) return inside
  for (const parent of PARENTS) {
    const [first, ...others] = configDirsUnder(join(dir, parent))
    if (first && others.length > 0 && /qbittorrent_/i.test(first.slice(dir.length)))
      throw new WeirError(`${dir} holds several profiles. Choose one: ${[first, ...others].join(', ')}`)
    if (first) return first
  }
  const beside = { rss: resolve(dir, '..'), data: resolve(dir, '../config') }[basename(dir)]
  if (beside && isConfigDir(beside)) return beside
  throw new WeirError(
    `${dir} holds no qBittorrent profile. Choose the folder with qBittorrent.conf or qBittorrent.ini in it.`,
  )
}

function layoutOf(found: string): Layout {
  const name = basename(found)
  // macOS keeps the settings file in ~/.config, and the rest in ~/Library.
  const inLibrary = resolve(found, '../../Library/Preferences', name)
  const configDir = !hasRss(found) && hasRss(inLibrary) ? inLibrary : found
  const near = [
    '../../.local/share',
    '../../.local/share/data',
    '../../data',
    '../../Local',
    '../../Application Support',
  ]
  const usual = [
    process.env.XDG_DATA_HOME,
    process.env.LOCALAPPDATA,
    ...['.local/share', '.local/share/data', 'Library/Application Support'].map((path) => join(homedir(), path)),
  ]
  const dataDirs = [
    resolve(configDir, '../data'),
    configDir,
    ...near.map((path) => resolve(configDir, path, name)),
    ...usual.flatMap((parent) => (parent ? [join(parent, name), join(parent, NAME)] : [])),
  ]
  return {
    configDir,
    settingsFile: settingsIn(found) ?? settingsIn(resolve(configDir, '../../../.config', name)),
    articleDirs: dataDirs.map((dir) => join(dir, 'rss', 'articles')).filter(isFolder),
  }
}

/** The profile that `path` is, holds or is part of. Null for any other file, which may be exported rules. */
export function locateProfile(path: string): Layout | null {
  if (isFolder(path)) return layoutOf(findConfigDir(resolve(path)))
  const isPart = [...SETTINGS_FILES, 'feeds.json'].includes(basename(path)) && existsSync(path)
  return isPart ? layoutOf(findConfigDir(resolve(path, '..'))) : null
}

/** The config folders of the profiles in this user's usual places. */
export function findProfiles(): string[] {
  const inHome = ['.config', 'Library/Preferences', `${FLATPAK}/config`].map((path) => join(homedir(), path))
  const parents = [process.env.XDG_CONFIG_HOME, process.env.APPDATA, ...inHome].flatMap((parent) => parent || [])
  return [...new Set(parents.flatMap(configDirsUnder).map((dir) => layoutOf(dir).configDir))]
}
