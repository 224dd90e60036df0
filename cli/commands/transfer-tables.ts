import type { TransferDetails, TransferView } from '../../shared/transfer'
import { formatPercent, formatSize, formatSpeed } from '../../shared/units'
import { table } from '../output'

export function listTransfers(transfers: TransferView[]): string {
  const rows = transfers.map(({ infoHash, state, progress, size, downloadSpeed, name, message }) => [
    infoHash.slice(0, 8),
    state,
    formatPercent(progress),
    size === null ? '' : formatSize(size),
    downloadSpeed > 0 ? formatSpeed(downloadSpeed) : '',
    name,
    message,
  ])
  return table(['HASH', 'STATE', 'DONE', 'SIZE', 'SPEED', 'NAME', 'NOTE'], rows, 'No transfers')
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
