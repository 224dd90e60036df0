import { parseRelease } from '../../shared/release/release'
import { episodeOf } from '../../shared/rules/episode'
import { withSizeOutsideTorrent } from '../articles/head-format'
import { isStored, type Migrations, type Stored } from '../platform/storage/format'

/** In format 1 a hand-over's confirmation could be written after the refusal of its files, and so replace it. */
function dropLateConfirmations(lines: Stored[]): Stored[] {
  const refused = new Set<unknown>()
  return lines.filter(({ id, status }) => {
    if (status === 'refused') refused.add(id)
    return status !== 'added' || !refused.has(id)
  })
}

/** The sentences are spelt out here because they are what was stored, however Weir words them later. */
function reasonFrom(text: string): Stored | null {
  if (text === '') return null
  const lockedOut = /^(.*) refused the user name or password\. Edit or test the client to try again$/s.exec(text)
  if (lockedOut) return { code: 'client-locked-out', params: { client: lockedOut[1] } }
  const missing = /^There is no client named “(.*)”$/s.exec(text)
  if (missing) return { code: 'no-such-client', params: { client: missing[1] } }
  return { code: 'text', params: { text } }
}

/** Up to format 2 a reason was a sentence. The two that decided retrying get their codes, and the rest stay text. */
function codeReasons(lines: Stored[]): Stored[] {
  return lines.map((line) => (typeof line.reason === 'string' ? { ...line, reason: reasonFrom(line.reason) } : line))
}

function moveSizes(lines: Stored[]): Stored[] {
  return lines.map((line) =>
    isStored(line.article) ? { ...line, article: withSizeOutsideTorrent(line.article) } : line,
  )
}

/**
 * Up to format 4, a download by hand or of a film had no episode, and a show's other names were dropped. Each title is
 * read again. What was forgotten stays so, by its later line.
 */
function readEpisodesAgain(lines: Stored[]): Stored[] {
  return lines.map((line) => {
    const title = isStored(line.article) && line.status !== 'handled' && line.article.title
    return typeof title === 'string'
      ? { ...line, episode: episodeOf(parseRelease(title), Boolean(line.episode)) }
      : line
  })
}

/** From format 6 on, older takes may be in segments. Their lines are gone by then, so each change carries its number. */
function numberChanges(lines: Stored[]): Stored[] {
  const counts = new Map<unknown, number>()
  return lines.map((line) => {
    const revision = counts.get(line.id) ?? 0
    counts.set(line.id, revision + 1)
    return revision > 0 ? { ...line, revision } : line
  })
}

export const historyMigrations: Migrations<Stored[]> = [
  dropLateConfirmations,
  codeReasons,
  moveSizes,
  readEpisodesAgain,
  numberChanges,
]
