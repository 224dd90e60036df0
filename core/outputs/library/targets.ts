import { join } from 'node:path'
import { type LibrarySettings, libraryOf } from '../../../shared/model/library'
import type { RuleDraft } from '../../../shared/model/rule'
import { showKey } from '../../../shared/release/show-key'
import { readPart } from '../../../shared/rules/library/file-episode'
import { namesFor, seasonOf } from '../../../shared/rules/library/naming'
import { isFilm, stemOf, type Video } from '../../../shared/rules/library/sorting'
import type { ShowFacts } from '../../../shared/rules/shows/show-facts'
import { remember } from '../../../shared/util/collections'
import { cutToBytes, portableName } from '../../platform/paths'
import { libraryPath } from '../../rules/library/library-episodes'
import { LibraryIndex, listFolder, type TopEntry } from '../../rules/library/library-index'

/** Leaves room in a file's name for the episode, and for a subtitle's ending. */
const MAX_NAME_BYTES = 150

/** Where a video belongs. */
export interface Target {
  index: LibraryIndex
  /** In full, without an extension. */
  stem: string
  /** What the library has of the same show or film. */
  entries: TopEntry[]
}

/** A title reads better without its question marks and quotes than with a sign in their place. */
function fileNameOf(text: string): string {
  return portableName(text.replace(/[?"]/g, '').replace(/[\\/|]/g, '-'))
}

async function findSeasonFolder(home: string, season: number): Promise<string | undefined> {
  const isIt = ({ name, isVideo }: { name: string; isVideo: boolean }): boolean => {
    const { show, seasonPack, seasons, resolution } = readPart(name)
    const isPlain = !isVideo && !show && !resolution && seasonPack
    return (isPlain && seasons.join() === `${season}`) || (season === 0 && /^specials$/i.test(name))
  }
  return (await listFolder(home)).find(isIt)?.name
}

/** Finds the places of one download's videos, in the folders that the library has for them if it has any. */
export class Targets {
  readonly #rule: RuleDraft | undefined
  readonly #settings: LibrarySettings
  readonly #indexes = new Map<string, Promise<LibraryIndex>>()

  constructor(rule: RuleDraft | undefined, settings: LibrarySettings) {
    this.#rule = rule
    this.#settings = settings
  }

  /** Null if no library is set for it. */
  async of(video: Video, { show }: ShowFacts): Promise<Target | null> {
    const { episode } = video
    const isItFilm = isFilm(episode)
    const folder = libraryPath(libraryOf(this.#rule?.library, this.#settings, isItFilm))
    if (!folder) return null
    const index = await remember(this.#indexes, folder, () => LibraryIndex.read(folder))
    const isFollowed = this.#rule?.follow && show.names.some((one) => showKey(one) === showKey(this.#rule?.show ?? ''))
    const own = (isFollowed ? this.#rule?.show : show.names[0]) ?? ''
    const year = (!isItFilm && isFollowed ? this.#rule?.follow?.year : null) ?? episode.year
    // A film's namesake without a year is most likely a show.
    const entries = index.find([own, ...show.names], year).filter((entry) => !isItFilm || entry.year === year)
    const home = entries.find(({ isHome }) => isHome)
    const name = isItFilm ? own : (home?.title ?? (year ? `${own} (${year})` : own))
    const names = namesFor(
      video,
      cutToBytes(name, MAX_NAME_BYTES),
      cutToBytes(stemOf(video.file.path), MAX_NAME_BYTES),
      this.#settings,
    ).map(fileNameOf)
    const [top = '', below = ''] = (isItFilm ? this.#settings.filmPattern : this.#settings.episodePattern).split(
      /[\\/]/,
    )
    if (home && names.length > 1 && !/\{(?!show|film|year)/.test(top)) names[0] = home.name
    if (home && names.length > 2 && below.includes('{season}'))
      names[1] = (await findSeasonFolder(join(folder, home.name), seasonOf(video))) ?? (names[1] as string)
    return { index, stem: join(folder, ...names), entries }
  }
}
