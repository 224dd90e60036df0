import { describeObstacle, type LibraryEntry } from '../../../shared/model/library'
import type { TransferStore } from '../../downloads/transfers/transfer-store'
import type { Job } from '../../platform/job-queue'
import type { History } from '../../takes/history'
import type { Finished } from './finished-files'
import type { PlacedFiles } from './placed-files'

type Fields = Pick<LibraryEntry, 'state'> & Partial<LibraryEntry>

/** Newest first. What was left out is listed for as long as its transfer is. */
export function entriesOf(
  { history, transferStore }: { history: History; transferStore: TransferStore },
  records: PlacedFiles,
  jobs: Job<Finished>[],
  unplacedOnly: boolean,
): LibraryEntry[] {
  const entry = (takeId: string, at: number, fields: Fields): LibraryEntry => {
    const take = history.find(takeId)
    const blank = { file: null, path: null, reason: null, needsYou: false }
    const time = new Date(at).toISOString()
    return { infoHash: take?.infoHash ?? '', title: take?.article.title ?? '', ...blank, time, ...fields }
  }
  const placed = (unplacedOnly ? [] : records.all).flatMap(({ takeId, at, state, file, path, keptAt }) =>
    state === 'placed' || state === 'replaced' ? entry(takeId, at, { state, file, path: keptAt ?? path }) : [],
  )
  const waiting = jobs.map(({ key, payload, failure }) =>
    entry(key, payload.finishedAt, { state: 'waiting', reason: failure?.reason ?? null, needsYou: Boolean(failure) }),
  )
  const unplaced = transferStore.all().flatMap(({ takeId }) => {
    const { left = [], at = 0 } = records.outcomeOf(takeId) ?? {}
    const take = history.find(takeId)
    // Not everything that is added by hand is meant for the library, and a pack's stray file is no missing episode.
    const isMissed = Boolean(take?.ruleId ?? take?.episode) && records.of(takeId).length === 0
    return left.map(({ file, obstacle }) => {
      const needsYou = isMissed && !['yours', 'as-good', 'second-copy'].includes(obstacle.code)
      return entry(takeId, at, { state: 'unplaced', file, reason: describeObstacle(obstacle), needsYou })
    })
  })
  return [...placed, ...waiting, ...unplaced].sort((a, b) => b.time.localeCompare(a.time))
}
