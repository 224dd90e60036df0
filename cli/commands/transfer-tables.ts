import { describeOwed } from '../../shared/model/seeding-duty'
import { stuckFor, type TransferDetails, type TransferView } from '../../shared/model/transfer'
import { formatDuration, formatPercent, formatSize, formatSpeed } from '../../shared/util/units'
import { table } from '../output'

function noteOn(transfer: TransferView, now: number): string {
  const { message, owed, inOrder, progress } = transfer
  const stuck = stuckFor(transfer, now)
  const notes = [
    stuck !== null && `Stuck for ${formatDuration(stuck)}`,
    message?.replace(/\.$/, ''),
    owed && `Owes ${describeOwed(owed)}`,
    inOrder && progress < 1 && 'In order',
  ]
  return notes.filter(Boolean).join('. ')
}

export function listTransfers(transfers: TransferView[]): string {
  const now = Date.now()
  const rows = transfers.map((transfer) => [
    transfer.infoHash.slice(0, 8),
    transfer.state,
    formatPercent(transfer.progress),
    transfer.size === null ? '' : formatSize(transfer.size),
    transfer.downloadSpeed > 0 ? formatSpeed(transfer.downloadSpeed) : '',
    transfer.queuePosition,
    transfer.name,
    noteOn(transfer, now),
  ])
  return table(['HASH', 'STATE', 'DONE', 'SIZE', 'SPEED', 'QUEUE', 'NAME', 'NOTE'], rows, 'No transfers')
}

export function listFiles(files: TransferDetails['files']): string {
  const rows = files.map(({ wanted, fault, progress, size, path }, index) => [
    index + 1,
    wanted ? (fault ?? formatPercent(progress)) : 'skipped',
    formatSize(size),
    path,
  ])
  return table(['FILE', 'DONE', 'SIZE', 'PATH'], rows, 'Its files are not known yet')
}
