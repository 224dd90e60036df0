import { looksLikeRelease } from '../../shared/release/looks-like'
import { parseRelease, type Release } from '../../shared/release/release'
import { showKey } from '../../shared/release/show-key'

/** `alike` agrees as far as both names go. `silent` says nothing either way, as "Download" or "4711.torrent". */
export type Likeness = 'same' | 'alike' | 'silent' | 'other'

const FILLER =
  /^(torrents?|magnet|download|downloads|link|file|get|this|the|a|of|and|here|click|now|direct|via|mirror|dl|php|mkv|mp4|avi|iso)$/

function wordsOf(name: string): string[] {
  const words =
    name
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  return words.filter((word) => !FILLER.test(word))
}

const numbersOf = ({ episodes, absolute }: Release): string => (episodes.length > 0 ? episodes : absolute).join()

function disagree(a: Release, b: Release): boolean {
  const fields = ['season', 'year', 'date', 'resolution', 'source', 'codec', 'group'] as const
  const differ = (x: unknown, y: unknown): boolean => !!x && !!y && `${x}`.toLowerCase() !== `${y}`.toLowerCase()
  return (
    fields.some((field) => differ(a[field], b[field])) ||
    differ(numbersOf(a), numbersOf(b)) ||
    (a.seasonPack && b.episodes.length > 0) ||
    (b.seasonPack && a.episodes.length > 0)
  )
}

/** Whether the name is that of some other show, episode or version than the title's. */
export function contradicts(title: string, name: string): boolean {
  const [wanted, found] = [parseRelease(title), parseRelease(name)]
  if (disagree(wanted, found)) return true
  if (!looksLikeRelease(name) || !found.show || !wanted.show) return false
  const isSameShow = showKey(found.show) === showKey(wanted.show)
  // A title may give the show under two names, as in "Гавань / Harbor".
  return !isSameShow && !title.split(/[/|]/).some((part) => showKey(parseRelease(part).show) === showKey(found.show))
}

export function likeness(title: string, name: string): Likeness {
  const [wanted, found] = [wordsOf(title), wordsOf(name)]
  if (wanted.length > 0 && wanted.join(' ') === found.join(' ')) return 'same'
  if (contradicts(title, name)) return 'other'
  if (looksLikeRelease(name) && parseRelease(name).show) {
    const [a, b] = [parseRelease(title), parseRelease(name)]
    if (a.fix !== b.fix) return 'other'
    if (numbersOf(a) === numbersOf(b)) return 'alike'
  }
  const [shorter = [], longer = []] = [wanted, found].sort((a, b) => a.length - b.length)
  if (shorter.length > 1 && shorter.every((word) => longer.includes(word))) return 'alike'
  return found.filter((word) => /^\p{L}+$/u.test(word)).length > 1 ? 'other' : 'silent'
}
