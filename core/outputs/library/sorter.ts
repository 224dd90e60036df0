import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import { type RuleDraft, takesOnce } from '../../../shared/model/rule'
import { parseRelease } from '../../../shared/release/release'
import { episodeOf, isPack } from '../../../shared/rules/episode'
import { type Download, extensionOf, sortFiles, type Video } from '../../../shared/rules/library/sorting'
import type { ShowFacts } from '../../../shared/rules/shows/show-facts'
import { WeirError } from '../../../shared/util/errors'
import type { KnownFolders } from '../../downloads/engine/files/known-folders'
import { diskOf, statsAt } from '../../platform/disk'
import { leadsInto } from '../../platform/real-paths'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { Storage } from '../../platform/storage/json-file'
import { DownloadFiles, type Needs as DownloadNeeds } from '../../rules/library/download-files'
import type { LibraryEpisodes } from '../../rules/library/library-episodes'
import type { Planning } from '../../rules/planning'
import type { RuleStore } from '../../rules/rule-store'
import type { History } from '../../takes/history'
import { type Finished, locate } from './finished-files'
import type { Outcome, PlacedFiles } from './placed-files'
import { Placer } from './placer'
import { type Target, Targets } from './targets'

export interface Needs extends DownloadNeeds {
  history: History
  rules: RuleStore
  planning: Planning
  libraryEpisodes: LibraryEpisodes
  storage: Storage
  settings: SettingsStore
  folders: KnownFolders
  closing: AbortSignal
}

/** Sorts a finished download into the library, file by file. */
export class Sorter {
  readonly #with: Needs
  readonly #records: PlacedFiles

  constructor(needs: Needs, records: PlacedFiles) {
    this.#with = needs
    this.#records = records
  }

  /** Gives what was left out. `anyway` uses a library folder that seems to be away. */
  async sort(
    finished: Finished,
    anyway: boolean,
    whileLinking: (work: () => Promise<void>) => Promise<void>,
  ): Promise<Outcome['left']> {
    const { history, rules, settings, clientStore, libraryEpisodes, closing } = this.#with
    const take = history.get(finished.takeId)
    const rule = rules.find(take.ruleId)
    const download = { ...this.#readTitle(take.article.title, take.article.date), files: finished.files }
    const { videos, left } = sortFiles(download)
    const faulty = new Set(finished.files.flatMap(({ path, isFaulty }) => (isFaulty ? path : [])))
    const client = clientStore.find(finished.client ?? '')
    const targets = new Targets(rule, settings.current)
    const placer = new Placer({
      take,
      rule,
      history,
      records: this.#records,
      downloads: new DownloadFiles(this.#with),
      sourceOf: (file) => locate(file, finished, client),
      spare: settings.current.minFreeSpace,
      closing,
    })
    const due: { video: Video; target: Target; facts: ShowFacts }[] = []
    for (const video of videos) {
      const facts = download.factsOf(video.episode.show ?? '')
      const target = await targets.of(video, facts)
      if (target && (await this.#straysIntoConfig(target)))
        left.push({
          file: video.file.path,
          obstacle: { code: 'error', message: 'Its place would be in Weir’s config folder' },
        })
      else if (target) due.push({ video, target, facts })
    }
    const libraries = [...new Set(due.map(({ target }) => target.index.folder))]
    for (const folder of libraries) await this.#prepare(folder, anyway)
    const placeAll = async (): Promise<void> => {
      for (const { video, target, facts } of due) {
        closing.throwIfAborted()
        const subtitles = video.subtitles.filter(({ file }) => !faulty.has(file.path))
        const obstacle = faulty.has(video.file.path)
          ? ({ code: 'faulty' } as const)
          : await placer.place({ ...video, subtitles }, target, facts)
        if (obstacle) left.push({ file: video.file.path, obstacle })
      }
    }
    // A copy takes long and changes nothing in the download, so seeding does not wait for one.
    const disks = await Promise.all(due.map(({ target }) => diskOf(dirname(target.stem))))
    await (disks.includes(await diskOf(finished.savePath)) ? whileLinking(placeAll) : placeAll())
    // The rules must have seen an episode in the library to know later that the user deleted it.
    const shows = new Map(due.map(({ facts }) => [facts.show.names.join(), facts.show.names]))
    if (rule && takesOnce(rule))
      await libraryEpisodes.look(
        Array.from(shows.values(), (names) => ({ rule, names })),
        0,
      )
    return left
  }

  /** True for a show that is named like the config folder, in a library that holds that folder. */
  async #straysIntoConfig({ stem, index }: Target): Promise<boolean> {
    const { configDir } = this.#with.storage
    return (await leadsInto(stem, configDir)) && !(await leadsInto(index.folder, configDir))
  }

  /** Where a release would go under this rule. A pack is shown by its first episode. Changes nothing. */
  async example(rule: RuleDraft, title: string): Promise<string | null> {
    const download = this.#readTitle(title, Date.now())
    const first = download.subject && isPack(download.subject) ? (download.subject.numbers[0] ?? 1) : null
    const path = first === null ? `${title.replace(/[\\/]/g, ' ')}.mkv` : `Episode ${first}.mkv`
    const [video] = sortFiles({ ...download, files: [{ path, size: 1 }] }).videos
    const targets = new Targets(rule, this.#with.settings.current)
    const target = video && (await targets.of(video, download.factsOf(video.episode.show ?? '')))
    return target ? target.stem + extensionOf(path) : null
  }

  #readTitle(title: string, postedAt: number): Omit<Download, 'files'> {
    const study = this.#with.planning.newStudy()
    const subject = episodeOf(parseRelease(title), false)
    if (subject?.show) {
      study.known.link([subject.show, ...subject.aliases])
      study.find(subject.show, [])
    }
    return { subject, postedAt, factsOf: (show) => study.factsOf(show) }
  }

  /** Nothing may be written under the mount point of a drive that is away. */
  async #prepare(folder: string, anyway: boolean): Promise<void> {
    const { folders } = this.#with
    const wasUsed = this.#records.all.some(({ library }) => library === folder)
    const isGone = wasUsed && (!(await statsAt(folder)) || (await folders.findEmptyStandIn(folder)) !== null)
    if (!anyway && (isGone || (await folders.findAbsentDrive(folder))))
      throw new WeirError(`The library ${folder} is not there. Is its drive connected?`)
    await mkdir(folder, { recursive: true })
    await folders.remember(folder)
  }
}
