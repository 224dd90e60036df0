import type { ReactNode } from 'react'
import { secondsLeft, type TransferState, type TransferView } from '../../shared/model/transfer'
import { formatDuration, formatPercent, SECOND } from '../../shared/util/units'

export const STATE_LABELS: Record<TransferState, string> = {
  queued: 'Queued',
  metadata: 'Finding files',
  checking: 'Checking',
  moving: 'Moving',
  waiting: 'Waiting',
  downloading: 'Downloading',
  seeding: 'Seeding',
  paused: 'Paused',
  finished: 'Finished',
  error: 'Stopped',
  sent: 'Handed over',
}

export function timeLeft(transfer: TransferView): string {
  const seconds = secondsLeft(transfer)
  return seconds === null ? '' : formatDuration(seconds * SECOND)
}

export function stateInWords(transfer: TransferView): string {
  const left = timeLeft(transfer)
  return left ? `${formatPercent(transfer.progress)} · ${left} left` : STATE_LABELS[transfer.state]
}

export function ProgressBar({ transfer: { name, progress, state } }: { transfer: TransferView }): ReactNode {
  return (
    <progress
      className={progress === 1 && state !== 'error' && state !== 'waiting' ? 'complete' : state}
      aria-label={`Progress of ${name}`}
      value={progress}
    />
  )
}
