import type { QueueMove, TransferView } from '../../shared/model/transfer'
import { describeEarlyRemoval, describeRemoval } from '../../shared/model/transfer-words'
import { plural } from '../../shared/util/units'
import type { Action } from '../app/action'
import { bridge, call } from '../app/bridge'
import { ask } from '../app/dialogs'
import { useNavigation } from '../app/navigation'
import { askAboutEpisodes } from '../shows/after-removal'
import { askToMove, askToRepair, recheck } from './file-actions'
import { firstFew, nameOrCount, type Outcomes, onMany, showSummary } from './on-many'
import { chosenTransfers } from './transfers-store'

/** Acts on those of the chosen transfers that it suits. */
function onChosen(suits: (transfer: TransferView) => boolean, run: (transfers: TransferView[]) => unknown): Action {
  const suited = (): TransferView[] => chosenTransfers().filter(suits)
  return {
    run: () => run(suited()),
    isEnabled: () => useNavigation.getState().view === 'transfers' && suited().length > 0,
  }
}

/** Sums up a change. Successes are counted only for several transfers, since one row shows its own change. */
function showChanged(verb: string, didVerb: string, { done, failed }: Outcomes<void>): void {
  const isWorthCounting = done.length > 0 && done.length + failed.length > 1
  showSummary(isWorthCounting ? [`${didVerb} ${plural(done.length, 'transfer')}.`] : [], verb, failed)
}

async function pause(transfers: TransferView[]): Promise<void> {
  showChanged('pause', 'Paused', await onMany(transfers, ({ infoHash }) => call('transfers.pause', { infoHash })))
}

const isWaiting = ({ state }: TransferView): boolean => state === 'waiting'

async function givesUpWaiting(waiting: TransferView[]): Promise<boolean | null> {
  const answer = await ask({
    title: `The folder of ${nameOrCount(waiting)} is away`,
    text: 'Weir goes on by itself when the drive is back. If it is gone for good, Weir can use the folder as it is now, and the files that are not in it count as missing.',
    answers: [{ label: 'Keep waiting' }, { label: 'Use the folder as it is', isDangerous: true }],
  })
  return answer === null ? null : answer === 1
}

async function startsWithoutSpace(short: TransferView[]): Promise<boolean | null> {
  const answer = await ask({
    title: `There is too little disk space for ${nameOrCount(short)}`,
    text: `${short[0]?.message}. Weir goes on by itself when there is room. Starting now may fill the disk.`,
    answers: [{ label: 'Keep waiting' }, { label: 'Start anyway', isDangerous: true }],
  })
  return answer === null ? null : answer === 1
}

async function resume(chosen: TransferView[]): Promise<void> {
  const short = chosen.filter(({ shortage }) => shortage)
  const away = chosen.filter((transfer) => isWaiting(transfer) && !transfer.shortage)
  const usesFolder = away.length > 0 && (await givesUpWaiting(away))
  if (usesFolder === null) return
  const fillsDisk = short.length > 0 && (await startsWithoutSpace(short))
  if (fillsDisk === null) return
  const transfers = chosen.filter((one) => !isWaiting(one) || (one.shortage ? fillsDisk : usesFolder))
  const outcomes = await onMany(transfers, (one) =>
    call('transfers.resume', { infoHash: one.infoHash, anyway: isWaiting(one) }),
  )
  showChanged('resume', 'Resumed', outcomes)
}

async function remove(transfers: TransferView[]): Promise<void> {
  const warning = describeEarlyRemoval(transfers)
  const keepsSeeding = [{ label: 'Keep seeding' }, { label: 'Remove early…', isDangerous: true }]
  if (warning && (await ask({ title: 'Seeding is still owed', text: warning, answers: keepsSeeding })) !== 1) return
  const answer = await ask({
    title: `Remove ${nameOrCount(transfers)}?`,
    text: 'The history remembers it either way, so no rule will add it again. Files that were there before it was added are never deleted.',
    answers: [{ label: 'Remove, keep files' }, { label: 'Remove and delete files', isDangerous: true }],
  })
  if (answer === null) return
  const deleteFiles = answer === 1
  const { done, failed } = await onMany(transfers, ({ infoHash }) =>
    call('transfers.remove', { infoHash, deleteFiles }),
  )
  const told = done.length === 1 ? done : done.filter(({ result }) => result.stayed.length > 0 || result.leftTo)
  const deleted = done.reduce((sum, { result }) => sum + result.deleted.length, 0)
  const total = `Removed ${plural(done.length, 'transfer')}${deleteFiles ? ` and deleted ${plural(deleted, 'file')}` : ' without deleting any file'}.`
  const lines = firstFew(told.map(({ transfer, result }) => describeRemoval(transfer.name, result, deleteFiles)))
  showSummary(done.length > 1 ? [total, ...lines] : lines, 'remove', failed)
  await askAboutEpisodes(done.flatMap(({ result }) => result.openEpisode ?? []))
}

async function announce(transfers: TransferView[]): Promise<void> {
  const { done, failed } = await onMany(transfers, ({ infoHash }) => call('transfers.announce', { infoHash }))
  const asked = nameOrCount(done.map(({ transfer }) => transfer))
  showSummary(done.length > 0 ? [`Announcing ${asked} as soon as the trackers allow.`] : [], 'announce', failed)
}

const areInOrder = (transfers: TransferView[]): boolean =>
  transfers.length > 0 && transfers.every(({ inOrder }) => inOrder)

async function toggleInOrder(transfers: TransferView[]): Promise<void> {
  const inOrder = !areInOrder(transfers)
  const outcomes = await onMany(transfers, ({ infoHash }) => call('transfers.setInOrder', { infoHash, inOrder }))
  showChanged('change', 'Changed', outcomes)
}

function inQueue(to: QueueMove): Action {
  return onChosen(
    ({ queuePosition }) => queuePosition !== null,
    (transfers) => call('transfers.queue', { infoHashes: transfers.map(({ infoHash }) => infoHash), to }),
  )
}

const isFollowed = ({ state }: TransferView): boolean => state !== 'sent'
const hasFiles = (transfer: TransferView): boolean => isFollowed(transfer) && transfer.size !== null
const isStopped = ({ state }: TransferView): boolean => ['paused', 'error', 'finished'].includes(state)
const isUnfinished = (transfer: TransferView): boolean => isFollowed(transfer) && transfer.progress < 1
const isRunning = ({ state }: TransferView): boolean => ['metadata', 'downloading', 'seeding'].includes(state)

export const transferActions = {
  queueTop: inQueue('top'),
  queueUp: inQueue('up'),
  queueDown: inQueue('down'),
  queueBottom: inQueue('bottom'),
  announce: onChosen(isRunning, announce),
  toggleInOrder: {
    ...onChosen(isUnfinished, toggleInOrder),
    isOn: () => areInOrder(chosenTransfers().filter(isUnfinished)),
  },
  pause: onChosen((transfer) => !isStopped(transfer) && isFollowed(transfer), pause),
  resume: onChosen((transfer) => isStopped(transfer) || isWaiting(transfer), resume),
  recheck: onChosen(hasFiles, recheck),
  repair: onChosen(hasFiles, askToRepair),
  moveTransfer: onChosen(isFollowed, askToMove),
  showInFolder: {
    ...onChosen(
      () => !bridge.isBrowser,
      ([first]) => first && call('desktop.showInFolder', first),
    ),
    keysWithin: '[role=grid]',
  },
  removeTransfer: onChosen(() => true, remove),
} satisfies Record<string, Action>
