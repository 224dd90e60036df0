import type { Head } from '../../shared/model/article'
import { because, type Reason } from '../../shared/model/reason'
import type { TorrentFile } from '../../shared/model/transfer'
import { releaseOf } from '../../shared/rules/conditions'

const PROGRAM =
  /\.(exe|lnk|scr|bat|cmd|com|pif|msi|msc|cpl|hta|vb[se]|jse?|wsf|ps1|jar|url|reg|apk|dmg|pkg|app|sh|zipx|arj)[. ]*$/i
export const MEDIA = /\.(mkv|mp4|m4v|avi|ts|m2ts|mov|wmv|webm|mpe?g|vob|flv|ogm|iso|rar|r\d\d)$/i

function isVideo(head: Head): boolean {
  const { episodes, absolute, seasonPack, resolution, source, codec } = releaseOf(head)
  const saysVideo = resolution !== null || source !== null || codec !== null
  // Software has dates and bare numbers in its name too, so those alone do not make it an episode.
  const isAnime = absolute.length > 0 && head.title.startsWith('[')
  return saysVideo || seasonPack || isAnime || episodes.length > 0
}

/** Why an episode or film with these files is a fake, if it is one. A program that the user has unticked does no harm. */
export function whyFake(head: Head, files: TorrentFile[], unticked: number[] = []): Reason | null {
  const skipped = new Set(unticked)
  return (
    findProgram(head, files) &&
    findProgram(
      head,
      files.filter((_, index) => !skipped.has(index)),
    )
  )
}

function findProgram(head: Head, files: TorrentFile[]): Reason | null {
  const bySize = files.toSorted((a, b) => b.size - a.size)
  const hasMedia = files.some(({ path }) => MEDIA.test(path))
  const program = (hasMedia ? bySize.slice(0, 1) : bySize).find(({ path }) => PROGRAM.test(path))
  if (!program) return null
  const isDisguised = MEDIA.test(program.path.replace(PROGRAM, ''))
  return isDisguised || isVideo(head) ? because('fake', { path: program.path }) : null
}
