import { join, resolve } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import * as z from 'zod'
import { libraryOf } from '../../../shared/model/library'
import type { Rule } from '../../../shared/model/rule'
import { showKey } from '../../../shared/release/show-key'
import { type FileEpisode, readFileEpisode } from '../../../shared/rules/library/file-episode'
import type { LibraryFile } from '../../../shared/rules/shows/standing'
import { extend, remember } from '../../../shared/util/collections'
import { SECOND } from '../../../shared/util/units'
import { expandHome } from '../../platform/paths'
import type { SettingsStore } from '../../platform/settings/settings-store'
import { Journal } from '../../platform/storage/journal'
import type { Storage } from '../../platform/storage/json-file'
import { DownloadFiles, type Needs as DownloadNeeds } from './download-files'
import { LibraryIndex } from './library-index'

/** A network drive that has hung must not hold the rules up. What was seen there before still counts. */
const PATIENCE_MS = 20 * SECOND
const MAX_RECENT = 5000

const lineSchema = z.object({
  folder: z.string(),
  /** The key of the show's name, and the year that it is followed under. */
  show: z.string(),
  paths: z.array(z.string()),
  /** The user asked for another release, so these no longer count. */
  isDismissed: z.boolean().default(false),
})
type Line = z.infer<typeof lineSchema>

interface Needs extends DownloadNeeds {
  storage: Storage
  settings: SettingsStore
}

/** A show, as one rule is about to be asked about it. */
export interface Sought {
  rule: Rule
  names: string[]
}

export const libraryPath = (typed: string): string => typed && resolve(expandHome(typed))

const showIn = ({ follow }: Rule, name: string): string => `${showKey(name)}/${follow ? (follow.year ?? '') : 'any'}`

/** The videos that have been seen in libraries. They are remembered, so that deleting a watched one fetches nothing. */
export class LibraryEpisodes {
  readonly #with: Needs
  readonly #journal: Journal
  /** By folder and show, and then by path. A file is read when it is first asked for, and is null if it does not count. */
  readonly #seen = new Map<string, Map<string, FileEpisode | null | undefined>>()
  /** By folder and show, the paths that were there at the last look. A library that seems to be away has no entry. */
  readonly #present = new Map<string, Set<string>>()
  readonly #lookedAt = new LRUCache<string, number>({ max: MAX_RECENT })

  constructor(needs: Needs) {
    const { storage } = needs
    this.#with = needs
    this.#journal = new Journal(storage, join(storage.configDir, 'library', 'seen.jsonl'))
    this.#journal.load((lines) =>
      lines.filter((stored) => {
        const line = lineSchema.safeParse(stored).data
        if (line) this.#apply(line)
        return !line
      }),
    )
  }

  /** Reads the folders of these shows, unless that was done within `maxAgeMs`. */
  async look(shows: Sought[], maxAgeMs: number): Promise<void> {
    const indexes = new Map<string, Promise<LibraryIndex>>()
    let downloads: DownloadFiles | undefined
    const looks = shows.flatMap(({ rule, names }) =>
      this.#foldersOf(rule).map(async (folder) => {
        const show = showIn(rule, names[0] ?? '')
        const key = [folder, show, names].join('\n')
        if (Date.now() - (this.#lookedAt.get(key) ?? 0) < maxAgeMs) return
        const index = await remember(indexes, folder, () => LibraryIndex.read(folder))
        // A rule that follows no one show may be asked about each of its namesakes, whose years tell them apart.
        const found = await index.videosIn(rule.follow ? index.find(names, rule.follow.year) : index.named(names))
        const paths: string[] = []
        for (const path of found.filter((one) => !this.#seen.get(`${folder}\n${show}`)?.has(one))) {
          downloads ??= new DownloadFiles(this.#with)
          if (await downloads.isPlayable(join(folder, path))) paths.push(path)
        }
        if (paths.length > 0) await this.#record({ folder, show, paths, isDismissed: false })
        if (index.isEmpty) this.#present.delete(`${folder}\n${show}`)
        else this.#present.set(`${folder}\n${show}`, new Set(found))
        this.#lookedAt.set(key, Date.now())
      }),
    )
    if (looks.length > 0) await Promise.race([Promise.allSettled(looks), delay(PATIENCE_MS, null, { ref: false })])
  }

  of({ rule, names }: Sought): LibraryFile[] {
    return this.#foldersOf(rule).flatMap((folder) =>
      names.flatMap((name) => {
        const present = this.#present.get(`${folder}\n${showIn(rule, names[0] ?? '')}`)
        const files =
          this.#seen.get(`${folder}\n${showIn(rule, name)}`) ?? new Map<string, FileEpisode | null | undefined>()
        return [...files].flatMap(([path, known]) => {
          const read = known === undefined ? readFileEpisode(path) : known
          files.set(path, read)
          return read ? extend(read, { path: join(folder, path), isGone: present?.has(path) === false }) : []
        })
      }),
    )
  }

  /** These files, by their full paths, no longer count as had. */
  async dismiss({ rule, names }: Sought, fullPaths: string[]): Promise<void> {
    for (const folder of this.#foldersOf(rule))
      for (const show of names.map((name) => showIn(rule, name))) {
        const seen = [...(this.#seen.get(`${folder}\n${show}`)?.keys() ?? [])]
        const paths = seen.filter((path) => fullPaths.includes(join(folder, path)))
        if (paths.length > 0) await this.#record({ folder, show, paths, isDismissed: true })
      }
  }

  #foldersOf({ library }: Rule): string[] {
    const typed = [false, true].map((isFilm) => libraryOf(library, this.#with.settings.current, isFilm))
    return [...new Set(typed.filter(Boolean).map(libraryPath))]
  }

  async #record(line: Line): Promise<void> {
    this.#apply(line)
    await this.#journal.append(line)
  }

  #apply({ folder, show, paths, isDismissed }: Line): void {
    const files = remember(this.#seen, `${folder}\n${show}`, () => new Map())
    for (const path of paths) if (isDismissed || !files.has(path)) files.set(path, isDismissed ? null : undefined)
  }
}
