import { rm } from 'node:fs/promises'
import { join, sep } from 'node:path'
import type { Obstacle } from '../../../shared/model/library'
import type { Rule } from '../../../shared/model/rule'
import type { Take } from '../../../shared/model/take'
import type { TorrentFile } from '../../../shared/model/transfer'
import { readFileEpisode, sightFile } from '../../../shared/rules/library/file-episode'
import { contentsOf, extensionOf, type Video } from '../../../shared/rules/library/sorting'
import type { ShowFacts } from '../../../shared/rules/shows/show-facts'
import { addTo, remember } from '../../../shared/util/collections'
import { statsAt } from '../../platform/disk'
import type { DownloadFiles } from '../../rules/library/download-files'
import { makeDraft, publish, setAside } from './library-disk'
import type { Placed, PlacedFiles } from './placed-files'
import { type Contender, supersedes } from './precedence'
import { renew } from './renewing'
import type { Target } from './targets'

export interface Placing {
  take: Take
  rule: Rule | undefined
  records: PlacedFiles
  downloads: DownloadFiles
  history: { find(id: string): Take | undefined }
  /** The full path of a file of the download. Throws if it is not there to be placed. */
  sourceOf(file: TorrentFile): Promise<string>
  /** The bytes that a copy must leave free. */
  spare: number
  closing: AbortSignal
}

/** Puts one download's videos into the library. Each step can be cut short and done again. */
export class Placer {
  readonly #with: Placing
  /** The library's videos of each show as they were before this download, by their contents. */
  readonly #existing = new Map<string, Promise<Map<string, string[]>>>()

  constructor(placing: Placing) {
    this.#with = placing
  }

  /** Null once the video and its subtitles are in place. */
  async place(video: Video, target: Target, facts: ShowFacts): Promise<Obstacle | null> {
    for (const { file } of [video, ...video.subtitles]) await this.#renew(file)
    if (!this.#isDone(video.file)) {
      const obstacle = await this.#placeVideo(video, target, facts)
      if (obstacle) return obstacle
    }
    const placed = this.#recordOf(video.file)
    if (placed?.state !== 'placed' || !(await statsAt(placed.path))) return null
    for (const { file, ending } of video.subtitles.filter((one) => !this.#isDone(one.file))) {
      const path = placed.path.slice(0, -extensionOf(placed.path).length) + ending
      const isFree = !(await statsAt(path)) || (await this.#ownerOf(path))?.takeId === placed.takeId
      if (isFree) await this.#put(file, { ...placed, path, video: placed.path }, [])
    }
    return null
  }

  async #renew(file: TorrentFile): Promise<void> {
    const placed = this.#recordOf(file)
    if (placed?.state !== 'placed') return
    const source = await this.#with.sourceOf(file).catch(() => null)
    if (source) await renew(placed, source, this.#with)
  }

  async #placeVideo(video: Video, target: Target, facts: ShowFacts): Promise<Obstacle | null> {
    const { take, rule } = this.#with
    const path = target.stem + extensionOf(video.file.path)
    const contents = contentsOf(video)
    const byContent = await remember(this.#existing, target.entries.map(({ name }) => name).join('/'), () =>
      this.#readExisting(target, facts),
    )
    const isCovered = contents.every((one) => byContent.has(one))
    const outdated: Placed[] = []
    for (const rival of new Set([path, ...contents.flatMap((one) => byContent.get(one) ?? [])])) {
      const owner = await this.#ownerOf(rival)
      if (owner?.takeId === take.id ? owner.file === video.file.path : !(await statsAt(rival))) continue
      const isBeaten = owner && supersedes({ take, ...video }, this.#contenderOf(owner, facts), rule)
      // A double episode stays for its other half, and is placed for a half that is new.
      if (isBeaten && owner.contents.every((one) => contents.includes(one))) outdated.push(owner)
      else if (rival === path || (isCovered && !isBeaten)) return { code: owner ? 'as-good' : 'yours', path: rival }
    }
    const fields = { library: target.index.folder, path, video: null, episode: video.episode, contents }
    return (await this.#put(video.file, fields, outdated)) ? null : { code: 'yours', path }
  }

  #contenderOf({ takeId, episode, contents }: Placed, facts: ShowFacts): Contender {
    const take = this.#with.history.find(takeId)
    const held = take?.holds && facts.sightingsOf(take).flatMap(contentsOf)
    return { take, episode, isGivenUp: held && !episode.part && !contents.some((one) => held.includes(one)) }
  }

  /** The outdated files leave only once the new one is whole. */
  async #put(
    file: TorrentFile,
    fields: Pick<Placed, 'library' | 'path' | 'video' | 'episode' | 'contents'>,
    outdated: Placed[],
  ): Promise<boolean> {
    const { take, records, sourceOf, spare, closing } = this.#with
    const source = await sourceOf(file)
    const draft = await makeDraft(source, fields.path, spare, closing)
    try {
      const isThere = (await this.#ownerOf(fields.path))?.takeId === take.id
      const { size = 0, mtimeMs: modifiedAt = 0 } = (await statsAt(draft)) ?? {}
      const placed = { ...fields, takeId: take.id, file: file.path, size, modifiedAt }
      for (const old of outdated) await this.#retire(old)
      await records.record({ ...placed, state: 'placing' })
      if (!isThere && !(await publish(draft, fields.path))) return false
      await records.record({ ...placed, state: 'placed' })
      return true
    } finally {
      await rm(draft, { force: true })
    }
  }

  /** The subtitles go first, since nothing would lead to them once their video is gone. */
  async #retire(old: Placed): Promise<void> {
    const { records } = this.#with
    for (const placed of [...records.of(old.takeId).filter(({ video }) => video === old.path), old])
      if ((await this.#ownerOf(placed.path)) === placed) await setAside(placed, records)
  }

  async #readExisting({ index, entries }: Target, facts: ShowFacts): Promise<Map<string, string[]>> {
    const byContent = new Map<string, string[]>()
    const { downloads } = this.#with
    const homes = new Set(entries.flatMap(({ name, isHome }) => (isHome ? name : [])))
    for (const within of await index.videosIn(entries)) {
      const [path, read] = [join(index.folder, within), readFileEpisode(within)]
      // Where the library is the download folder, a download under its release's name has yet to be sorted.
      const isUnsorted = !homes.has(within.split(sep)[0] ?? '') && (await downloads.stateOf(path))
      if (isUnsorted || !(await downloads.isPlayable(path))) continue
      const contents =
        (await this.#ownerOf(path))?.contents ?? (read ? contentsOf(sightFile(read, facts, Date.now())) : [])
      for (const one of contents) addTo(byContent, one, path)
    }
    return byContent
  }

  async #ownerOf(path: string): Promise<Placed | undefined> {
    return this.#with.records.ownerOf(path, await statsAt(path))
  }

  #recordOf({ path }: TorrentFile): Placed | undefined {
    return this.#with.records.of(this.#with.take.id).find(({ file }) => file === path)
  }

  /** A file is placed once, so one that the user has watched and deleted stays away. */
  #isDone(file: TorrentFile): boolean {
    return (this.#recordOf(file)?.state ?? 'placing') !== 'placing'
  }
}
