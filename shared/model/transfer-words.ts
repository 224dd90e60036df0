import { groupBy } from '../util/collections'
import { formatPercent, formatSize, plural } from '../util/units'
import { describeOwed } from './seeding-duty'
import type { Recheck, Removal, Shortage, TransferView } from './transfer'

/** The most files that a sentence names. The rest are counted. */
export const NAMED_FILES = 3

export function nameFiles(paths: string[]): string {
  const others = paths.length - NAMED_FILES
  const names = others > 0 ? [...paths.slice(0, NAMED_FILES), plural(others, 'other file')] : paths
  return new Intl.ListFormat('en-GB').format(names)
}

export function describeStayed(stayed: Removal['stayed']): string[] {
  return Array.from(
    groupBy(stayed, ({ why }) => why),
    ([why, files]) => {
      const [first, ...others] = files.flatMap(({ path }) => path ?? [])
      if (first === undefined) return `Its files stay because ${why}.`
      const rest = others.length > 0 ? `; the same goes for ${nameFiles(others)}` : ''
      return `${first} stays because ${why}${rest}.`
    },
  )
}

/** What a removal did, for the log, the command and the window. */
export function describeRemoval(name: string, { deleted, stayed, leftTo }: Removal, deleteFiles: boolean): string {
  if (!deleteFiles) return `Removed ${name} without deleting any file.`
  const outcomes = [
    ...(deleted.length > 0 ? [`Deleted ${nameFiles(deleted)}.`] : []),
    ...describeStayed(stayed),
    ...(leftTo ? [`${leftTo} was asked to delete its files; Weir cannot see whether it did.`] : []),
  ]
  return `Removed ${name}. ${outcomes.join(' ') || 'It had no files to delete.'}`
}

export function describeDiffering(differing: Recheck['differing']): string {
  const sentences = Array.from(
    groupBy(differing, ({ fault }) => fault),
    ([fault, files]) => {
      const [one, many] =
        fault === 'missing' ? ['is missing', 'are missing'] : ['differs from the torrent', 'differ from the torrent']
      return `${nameFiles(files.map(({ path }) => path))} ${files.length === 1 ? one : many}.`
    },
  )
  return sentences.join(' ')
}

/** What a recheck found, for the log, the command and the window. */
export function describeRecheck(name: string, { differing, progress, isRepairing }: Recheck): string {
  if (differing.length === 0)
    return `Checked ${name}: nothing differs${progress < 1 ? `, and ${formatPercent(progress)} of it is there` : ''}.`
  return `Checked ${name}: ${describeDiffering(differing)} ${isRepairing ? 'The repair has begun.' : 'No file was touched.'}`
}

export function describeShortage({ needed, free, others, minimum }: Shortage): string {
  const promised = others > 0 ? `, other downloads still need ${formatSize(others)},` : ''
  return `Waiting for disk space: it needs ${formatSize(needed)}, ${formatSize(free)} is free${promised} and ${formatSize(minimum)} must stay free`
}

/** The warning for a removal before the seeding duty is met. One that has downloaded nothing owes nothing yet. */
export function describeEarlyRemoval(transfers: Pick<TransferView, 'name' | 'owed' | 'progress'>[]): string | null {
  const debts = transfers.flatMap(({ name, owed, progress }) =>
    owed && progress > 0 ? `${name} still owes ${describeOwed(owed)}.` : [],
  )
  if (debts.length === 0) return null
  const others = debts.length - NAMED_FILES
  const rest = others > 0 ? [`${plural(others, 'other still owes', 'others still owe')} seeding too.`] : []
  return [...debts.slice(0, NAMED_FILES), ...rest, 'A tracker may count an early removal as a hit and run.'].join(' ')
}
