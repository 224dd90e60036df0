import type { QueueMove, Removal, TransferView } from '../../shared/model/transfer'
import { describeEarlyRemoval, describeRemoval, NAMED_FILES } from '../../shared/model/transfer-words'
import { InputError, messageOf } from '../../shared/util/errors'
import { plural } from '../../shared/util/units'
import { findTransfers } from '../lookup'
import { EXIT, table, warn } from '../output'
import type { Session } from '../session'
import { listTransfers } from './transfer-tables'

type Outcome<Result> = TransferView & (Result | { error: string })

/** Does the work to each in turn. With several, a failure is reported, and the rest are still done. */
async function forEach<Result extends object>(
  transfers: TransferView[],
  isSeveral: boolean,
  work: (transfer: TransferView) => Promise<Result>,
): Promise<Outcome<Result>[]> {
  const outcomes: Outcome<Result>[] = []
  for (const transfer of transfers) {
    try {
      outcomes.push({ ...transfer, ...(await work(transfer)) })
    } catch (error) {
      if (!isSeveral) throw error
      warn(`${transfer.name}: ${messageOf(error)}`)
      process.exitCode = EXIT.failed
      outcomes.push({ ...transfer, error: messageOf(error) })
    }
  }
  return outcomes
}

async function change(session: Session, typed: string[], work: (infoHash: string) => Promise<void>): Promise<void> {
  const isSeveral = typed.length > 1
  const outcomes = await forEach(await findTransfers(session, typed), isSeveral, async ({ infoHash }) => {
    await work(infoHash)
    return {}
  })
  const now = new Map((await session.call('transfers.list', {})).map((transfer) => [transfer.infoHash, transfer]))
  const changed = outcomes.map((outcome) => ({ ...outcome, ...now.get(outcome.infoHash) }))
  session.out.print(isSeveral ? changed : changed[0], () => listTransfers(changed))
}

export function pause(session: Session, typed: string[]): Promise<void> {
  return change(session, typed, (infoHash) => session.call('transfers.pause', { infoHash }))
}

export function resume(session: Session, typed: string[], { anyway = false }): Promise<void> {
  return change(session, typed, (infoHash) => session.call('transfers.resume', { infoHash, anyway }))
}

export function announce(session: Session, typed: string[]): Promise<void> {
  return change(session, typed, (infoHash) => session.call('transfers.announce', { infoHash }))
}

export function order(session: Session, typed: string, how: string): Promise<void> {
  const inOrder = how === 'in-order'
  return change(session, [typed], (infoHash) => session.call('transfers.setInOrder', { infoHash, inOrder }))
}

export function queue(session: Session, typed: string, to: QueueMove): Promise<void> {
  return change(session, [typed], (infoHash) => session.call('transfers.queue', { infoHashes: [infoHash], to }))
}

function describe(removed: TransferView & Removal, deleteFiles: boolean): string {
  const { name, deleted, stayed } = removed
  const sentence = describeRemoval(name, removed, deleteFiles)
  const rows = [...deleted.map((path) => ['deleted', path]), ...stayed.map(({ path }) => ['stays', path])]
  return rows.length > NAMED_FILES ? `${sentence}\n${table(['OUTCOME', 'PATH'], rows, '')}` : sentence
}

export async function remove(
  session: Session,
  typed: string[],
  { deleteFiles = false, tryAnother = false, skipEpisode = false },
): Promise<void> {
  const { call, out } = session
  if (tryAnother && skipEpisode) throw new InputError('Give --try-another or --skip-episode, not both')
  const isSeveral = typed.length > 1
  const transfers = await findTransfers(session, typed)
  const warning = describeEarlyRemoval(transfers)
  if (warning) warn(warning)
  if (warning && !deleteFiles) await out.confirm('Remove all the same?')
  if (deleteFiles)
    await out.confirm(`Delete the files of ${isSeveral ? plural(transfers.length, 'transfer') : transfers[0]?.name}?`)
  const outcomes = await forEach(transfers, isSeveral, ({ infoHash }) =>
    call('transfers.remove', { infoHash, deleteFiles }),
  )
  const removed = outcomes.filter((outcome) => 'deleted' in outcome)
  for (const { name, openEpisode } of removed) {
    if (!openEpisode && (tryAnother || skipEpisode)) warn(`${name} left no episode open that a rule would take.`)
    if (!openEpisode) continue
    const { takeId, label } = openEpisode
    const isUnsaid = !tryAnother && !skipEpisode
    if (tryAnother || (isUnsaid && (await out.asks(`Try another release of ${label}?`))))
      await call('shows.afterRemoval', { takeId, choice: 'another' })
    else if (skipEpisode || (await out.asks('Skip it for good? Otherwise a later release is taken.')))
      await call('shows.afterRemoval', { takeId, choice: 'skip' })
  }
  if (out.json) for (const one of removed) if (one.stayed.length > 0) warn(describeRemoval(one.name, one, deleteFiles))
  out.print(
    isSeveral ? outcomes : outcomes[0],
    () => removed.map((one) => describe(one, deleteFiles)).join('\n') || 'Nothing was removed',
  )
}
