import type { Obstacle } from '../../model/library'
import type { Episode } from '../../model/rule'
import type { TorrentFile } from '../../model/transfer'
import { showKey } from '../../release/show-key'
import { groupBy } from '../../util/collections'
import { isPack } from '../episode'
import { namePlace } from '../shows/place'
import type { ShowFacts } from '../shows/show-facts'
import type { Sighting } from '../shows/sighting'
import { isExtra, readFileEpisode, readPart, sightFile, VIDEO } from './file-episode'
import { packReader } from './pack-files'
import { SUBTITLE, subtitleTags } from './subtitles'

const ARCHIVE = /\.(rar|zip|7z|tar|001)$/i
const VOLUME = /\.(r\d\d|\d{3})$/i
const DISC = /\.iso$|(^|[\\/])(BDMV|VIDEO_TS)[\\/]/i
const DISC_NUMBER = /[ ._-](?:cd|dis[ck]|pt)[ ._]?(\d)(?!\d)/i

/** A video of a download, as an episode or film. */
export interface Video extends Sighting {
  file: TorrentFile
  /** `ending` follows the video's name in the library, as ".en.srt" does. */
  subtitles: { file: TorrentFile; ending: string }[]
}

export interface Sorted {
  videos: Video[]
  left: { file: string | null; obstacle: Obstacle }[]
}

export interface Download {
  /** What its title names. */
  subject: Episode | null
  postedAt: number
  files: TorrentFile[]
  factsOf(show: string): ShowFacts
}

type Reading = Download & { readFile: ReturnType<typeof packReader> }

export const extensionOf = (path: string): string => /\.\w+$/.exec(path)?.[0].toLowerCase() ?? ''
export const stemOf = (path: string): string => (path.split(/[\\/]/).at(-1) ?? '').replace(/\.\w+$/, '')
export const isFilm = ({ numbers, pack, date }: Episode): boolean => numbers.length + pack.length === 0 && !date

/** One key for each episode that it holds. Within a show, files with the same key are the same thing. */
export function contentsOf({ episode, places }: Sighting): string[] {
  // A proper release takes the place of a cinema recording.
  const kind = episode.special === 'cinema recording' ? null : episode.special
  return (places.length > 0 ? places.map(namePlace) : ['film']).map((one) => [kind, one, episode.part].join('/'))
}

/** Without a title to go by, a number alone does not make an episode or a film of a holiday clip or a lesson. */
function isNamedAsRelease(path: string): boolean {
  return path.split(/[\\/]/).some((part) => {
    const { season, seasons, resolution, source, group } = readPart(part)
    return (season ?? seasons[0] ?? resolution ?? source ?? group) !== null || /\(\d{4}\)/.test(part)
  })
}

/** A title with only a name and a year reads as a film, but its files may be episodes or several films. */
function subjectOf({ subject, files }: Download): Episode | null {
  if (!subject || !isFilm(subject)) return subject
  const videos = files.filter(({ path }) => VIDEO.test(path) && !DISC.test(path) && !isExtra(path))
  const largest = videos.reduce((most, { size }) => Math.max(most, size), 0)
  const names = videos.flatMap(({ path, size }) => (size > largest / 4 ? stemOf(path) : []))
  const read = names.flatMap((name) => (DISC_NUMBER.test(name) ? [] : (readFileEpisode(name)?.episode ?? [])))
  const numbers = new Set(read.flatMap((one) => (one.part ? [] : one.numbers)))
  if (numbers.size > 1 && read.length > names.length / 2) return { ...subject, pack: [1] }
  return new Set(read.filter(isFilm).map(({ year }) => year)).size > 1 ? null : subject
}

function sightVideo({ path }: TorrentFile, isMain: boolean, download: Reading): Sighting | null {
  const { subject, postedAt, factsOf, readFile } = download
  const read = subject || isNamedAsRelease(path) ? readFile(path) : null
  const isSingle = subject && !isPack(subject)
  // The "Pt 2" of a sequel's name is no disc.
  const disc = DISC_NUMBER.test(subject?.show ?? '') ? undefined : DISC_NUMBER.exec(stemOf(path))?.[1]
  if (isSingle && (isMain || disc))
    return factsOf(subject.show ?? '').sight({ ...subject, part: disc ?? subject.part }, postedAt)
  if (!read || (subject && isFilm(subject))) return null
  // The year that a show's folder gives does not make a film of a file whose name does not read.
  if (subject && isFilm(read.episode) && showKey(read.episode.show ?? '') === showKey(subject.show ?? '')) return null
  const isOfSubject = subject && !isFilm(read.episode)
  const { show, year } = isOfSubject ? subject : read.episode
  const special = read.episode.special ?? subject?.special ?? null
  const resolution = read.episode.resolution ?? subject?.resolution ?? null
  const episode = { ...read.episode, show, year, special, resolution, fix: read.episode.fix ?? subject?.fix ?? null }
  return show ? sightFile({ ...read, episode }, factsOf(show), postedAt, subject) : null
}

function attachSubtitles(videos: Video[], download: Reading): void {
  const byStem = new Map(videos.map((video) => [stemOf(video.file.path).toLowerCase(), video]))
  const byContent = new Map(videos.map((video) => [contentsOf(video).join(), video]))
  const isSingle = videos.length === 1 && download.subject && !isPack(download.subject)
  for (const file of download.files.filter(({ path }) => SUBTITLE.test(path) && !isExtra(path, { mayBeTitle: true }))) {
    const stem = stemOf(file.path)
    const prefixes = stem.split('.').map((_, at, parts) => parts.slice(0, parts.length - at).join('.'))
    const prefix = prefixes.find((one) => byStem.has(one.toLowerCase()))
    const folder = file.path.split(/[\\/]/).at(-2) ?? ''
    const sighting = sightVideo(file, false, download)
    const video =
      byStem.get((prefix ?? folder).toLowerCase()) ??
      (isSingle ? videos[0] : sighting && byContent.get(contentsOf(sighting).join()))
    // Only an episode that is titled like an extra has subtitles that are.
    if (!video || (isExtra(file.path) && !isExtra(video.file.path))) continue
    const own = subtitleTags(stem.slice(prefix?.length ?? 0)) + extensionOf(file.path)
    const namesakes = video.subtitles.filter(({ ending }) => ending.replace(/^\.\d+/, '') === own).length
    video.subtitles.push({ file, ending: namesakes > 0 ? `.${namesakes + 1}${own}` : own })
  }
}

function whyNoVideo(files: TorrentFile[]): Sorted['left'][number] {
  const archive = files.find(({ path }) => ARCHIVE.test(path))
  if (files.some(({ path }) => DISC.test(path))) return { file: null, obstacle: { code: 'disc' } }
  return { file: archive?.path ?? null, obstacle: { code: archive ? 'archive' : 'no-video' } }
}

/** Says which episode or film each file of a download is. Samples, extras and notes are passed over. */
export function sortFiles(given: Download): Sorted {
  const download = { ...given, subject: subjectOf(given), readFile: packReader(given.files) }
  const { subject, files, readFile } = download
  const bySize = files.toSorted((a, b) => b.size - a.size)
  // The largest file is what the title names, even if it is called "The Trailer".
  const isNamedByTitle = (file: TorrentFile): boolean => file === bySize[0] && subject !== null && !isPack(subject)
  const archives = bySize.filter(({ path }) => ARCHIVE.test(path))
  const packed = files.reduce((sum, { path, size }) => sum + (VOLUME.test(path) || ARCHIVE.test(path) ? size : 0), 0)
  // Beside the archives that hold one episode or film, a small video is an advertisement or a sample.
  const leastSize = Math.max(subject && !isPack(subject) ? packed / 4 : 0, 1)
  const candidates = bySize.filter(
    (file) =>
      VIDEO.test(file.path) &&
      !DISC.test(file.path) &&
      file.size >= leastSize &&
      (isNamedByTitle(file) ||
        !isExtra(file.path) ||
        (subject !== null && isPack(subject) && readFile(file.path) !== null)),
  )
  if (candidates.length === 0) return { videos: [], left: subject ? [whyNoVideo(files)] : [] }

  // Where a double episode comes as two files, each is read by its own name.
  const counts = new Set(candidates.map(({ path }) => readFile(path)?.episode.numbers.join() || null))
  const isSeveral = subject !== null && !isFilm(subject) && counts.size > 1 && !counts.has(null)
  const left: Sorted['left'] = []
  const read = candidates.flatMap((file, at): Video[] => {
    const sighting = sightVideo(file, at === 0 && !isSeveral, download)
    if (!sighting) left.push({ file: file.path, obstacle: { code: 'unreadable' } })
    return sighting ? [{ ...sighting, file, subtitles: [] }] : []
  })
  for (const [first] of subject && isPack(subject)
    ? groupBy(archives, ({ path }) => path.replace(/\.part\d+/i, '')).values()
    : [])
    if (
      first &&
      !isExtra(first.path) &&
      !/sub/i.test(first.path) &&
      readFileEpisode(first.path)?.episode.numbers.length
    )
      left.push({ file: first.path, obstacle: { code: 'archive' } })
  const alike = groupBy(read, (video) =>
    [showKey(video.episode.show ?? ''), video.episode.year, contentsOf(video)].join(),
  )
  const videos = Array.from(alike.values(), ([largest, ...others]) => {
    for (const { file } of others) left.push({ file: file.path, obstacle: { code: 'second-copy' } })
    return largest as Video
  })
  attachSubtitles(videos, download)
  return { videos: videos.sort((a, b) => a.file.path.localeCompare(b.file.path)), left }
}
