import type { TorrentFile } from '../../model/transfer'
import { groupBy } from '../../util/collections'
import { type FileEpisode, readFileEpisode, VIDEO } from './file-episode'

type Read = { file: TorrentFile; read: FileEpisode }

const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'), 0))

function keysOf({ read: { episode, folderSeason } }: Read): string[] {
  return episode.numbers.map((number) => [episode.special, episode.season ?? folderSeason, number].join())
}

/** The folders in which 103 stands beside 99 or 200, and so is no way to write 1x03. */
function findCountedOn(videos: TorrentFile[]): Set<string> {
  const isCountedOn = ({ path }: TorrentFile): boolean => {
    const episode = readFileEpisode(path)?.episode
    return episode?.season === null && episode.special === null && episode.numbers.length > 0
  }
  return new Set(videos.filter(isCountedOn).map(({ path }) => folderOf(path)))
}

/** An episode may be titled "Behind the Scenes". It then fills a place that no other file has, and is no short clip. */
function findTitledLikeExtras(candidates: Read[], regular: Read[]): Read[] {
  const sizes = regular.map(({ file }) => file.size).sort((a, b) => a - b)
  const leastSize = (sizes[sizes.length >> 1] ?? Number.POSITIVE_INFINITY) / 2
  const taken = new Set(regular.flatMap(keysOf))
  const hasSeasons = regular.some(({ read }) => read.episode.season !== null)
  const fitting = candidates.filter(
    (one) =>
      one.file.size >= leastSize &&
      (one.read.episode.season !== null) === hasSeasons &&
      keysOf(one).every((key) => !taken.has(key)),
  )
  const largestFirst = fitting.toSorted((a, b) => b.file.size - a.file.size)
  return [...groupBy(largestFirst, (one) => keysOf(one).join()).values()].flatMap(([largest]) => largest ?? [])
}

/** Gives a reader for one download's files, which settles by the other files what a name alone leaves open. */
export function packReader(files: TorrentFile[]): (path: string) => FileEpisode | null {
  const videos = files.filter(({ path }) => VIDEO.test(path))
  const countedOn = findCountedOn(videos)
  const readOne = (path: string, mayBeTitle = false): FileEpisode | null =>
    readFileEpisode(path, { isCountedOn: countedOn.has(folderOf(path)), mayBeTitle })
  const [regular, candidates]: [Read[], Read[]] = [[], []]
  const known = new Map<string, FileEpisode | null>()
  for (const file of videos) {
    const plain = readOne(file.path)
    const read = plain ?? readOne(file.path, true)
    known.set(file.path, plain)
    if (read?.episode.numbers.length) (plain ? regular : candidates).push({ file, read })
  }
  for (const { file, read } of findTitledLikeExtras(candidates, regular)) known.set(file.path, read)
  return (path) => (known.has(path) ? (known.get(path) ?? null) : readOne(path))
}
