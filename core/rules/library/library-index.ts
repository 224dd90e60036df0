import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { LRUCache } from 'lru-cache'
import { conflict } from '../../../shared/model/identity'
import { parseRelease } from '../../../shared/release/release'
import { showKey } from '../../../shared/release/show-key'
import { VIDEO } from '../../../shared/rules/library/file-episode'
import { addTo } from '../../../shared/util/collections'
import { isAbsence } from '../../platform/disk'
import { codeOf } from '../../platform/storage/disk-errors'

/** Deeper than any layout of seasons, and a stop to links that lead in a circle. */
const MAX_DEPTH = 3
/** Media servers let a folder's name carry a catalogue's id. */
const CATALOGUE_ID = / ?[[{]\w+[-=]\w+[\]}]/g
const YEAR = / ?\((\d{4})\)$/

/** A folder or a video at the top of a library. */
export interface TopEntry {
  name: string
  /** Its name without a catalogue's id. */
  title: string
  year: number | null
  /** It is a folder named for the show or film alone, not for one release of it. */
  isHome: boolean
}

/** Nothing, if the folder is not there. Hidden files and a NAS's own folders are left out. */
export async function listFolder(path: string): Promise<{ name: string; isVideo: boolean }[]> {
  const entries = await readdir(path, { withFileTypes: true }).catch((error) =>
    isAbsence(error) ? [] : Promise.reject(error),
  )
  return entries.flatMap((entry) => {
    const isVideo = !entry.isDirectory() && VIDEO.test(entry.name)
    const isListed = (isVideo || !entry.isFile()) && !/^(\.(?!\.)|@eaDir$|#recycle$)/.test(entry.name)
    return isListed ? { name: entry.name, isVideo } : []
  })
}

function passOver(error: unknown): [] {
  if (['EACCES', 'EPERM', 'ELOOP'].includes(codeOf(error) ?? '')) return []
  throw error
}

/** Reading hundreds of names takes far longer than listing them, and the top of a library seldom changes. */
const lastRead = new LRUCache<string, { listed: unknown; index: LibraryIndex }>({ max: 50 })

/** The top of a library folder at one moment, by the shows and films that its names are of. */
export class LibraryIndex {
  readonly folder: string
  readonly #byKey = new Map<string, TopEntry[]>()

  private constructor(folder: string) {
    this.folder = folder
  }

  static async read(folder: string): Promise<LibraryIndex> {
    const listed = await listFolder(folder)
    const last = lastRead.get(folder)
    if (last && isDeepStrictEqual(last.listed, listed)) return last.index
    const index = new LibraryIndex(folder)
    for (const { name, isVideo } of listed) index.#add(name, isVideo)
    lastRead.set(folder, { listed, index })
    return index
  }

  get isEmpty(): boolean {
    return this.#byKey.size === 0
  }

  #add(name: string, isVideo: boolean): void {
    const title = name.replace(CATALOGUE_ID, '').trim()
    const { show, aliases, year, seasons, episodes, absolute, resolution, date } = parseRelease(title)
    const plainKey = isVideo ? null : showKey(title.replace(YEAR, ''))
    const isOneRelease = isVideo || seasons.length + episodes.length + absolute.length > 0 || resolution || date
    if (plainKey !== null)
      addTo(this.#byKey, plainKey, { name, title, year: Number(YEAR.exec(title)?.[1]) || null, isHome: true })
    // "Show 2" is a sequel's folder sooner than the second episode's.
    if (!isVideo && absolute.length > 0 && !resolution) return
    for (const key of new Set([show, ...aliases].map(showKey)))
      if (key && key !== plainKey) addTo(this.#byKey, key, { name, title, year, isHome: !isOneRelease })
  }

  /** What is there under these names, of any year. */
  named(names: string[]): TopEntry[] {
    return names.flatMap((name) => this.#byKey.get(showKey(name)) ?? [])
  }

  /** What is there of a show or film. Where folders differ by their years alone, only the right year's counts. */
  find(names: string[], year: number | null): TopEntry[] {
    const possible = this.named(names).filter((entry) => !conflict(entry.year, year))
    const hasOwnHome = possible.some((entry) => entry.isHome && entry.year === year)
    const isOneYear = new Set(possible.flatMap((entry) => entry.year ?? [])).size <= 1
    return possible.filter((entry) => entry.year === year || (isOneYear && !(hasOwnHome && entry.isHome)))
  }

  /** The videos in these entries, by their paths within the library. */
  async videosIn(entries: TopEntry[]): Promise<string[]> {
    const walk = async (path: string, depth: number): Promise<string[]> => {
      // One folder that cannot be read must not hide the others.
      const listed = depth > MAX_DEPTH ? [] : await listFolder(join(this.folder, path)).catch(passOver)
      const below = listed.map(({ name, isVideo }) => (isVideo ? join(path, name) : walk(join(path, name), depth + 1)))
      return (await Promise.all(below)).flat()
    }
    const names = [...new Set(entries.map(({ name }) => name))]
    const found = names.map(async (name) => {
      const within = await walk(name, 1)
      return within.length === 0 && VIDEO.test(name) ? [name] : within
    })
    return (await Promise.all(found)).flat()
  }
}
