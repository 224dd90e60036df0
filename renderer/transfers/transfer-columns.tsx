import { Hourglass, ListOrdered } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeOwed } from '../../shared/model/seeding-duty'
import { secondsLeft, stuckFor, type TransferView } from '../../shared/model/transfer'
import { byQueuePosition } from '../../shared/rules/transfer-filter'
import { formatDuration, formatPercent, formatSize, formatSpeed, SECOND } from '../../shared/util/units'
import type { Column } from '../ui/grid-columns'
import { ProgressBar, STATE_LABELS, timeLeft } from './progress'

type Order = (a: TransferView, b: TransferView) => number

const speed = (bytesPerSecond: number): string => (bytesPerSecond >= 1 ? formatSpeed(bytesPerSecond) : '')
const collator = new Intl.Collator(undefined, { numeric: true })

function byText(textOf: (transfer: TransferView) => string): Order {
  return (a, b) => collator.compare(textOf(a), textOf(b))
}

function byNumber(numberOf: (transfer: TransferView) => number | null): Order {
  return (a, b) => (numberOf(a) ?? Number.MAX_VALUE) - (numberOf(b) ?? Number.MAX_VALUE)
}

function statusOf(transfer: TransferView): ReactNode {
  const { state, message, owed } = transfer
  const stuck = stuckFor(transfer, Date.now())
  if (stuck !== null)
    return (
      <>
        <Hourglass className="warn" />
        <span className="clipped warn" title={message ?? undefined}>
          Stuck for {formatDuration(stuck)}
        </span>
      </>
    )
  if (owed && state === 'seeding' && !message)
    return (
      <span className="clipped" title={`Still owes ${describeOwed(owed)}`}>
        Seeding, owes {owed.seconds > 0 ? formatDuration(owed.seconds * SECOND) : formatSize(owed.bytes ?? 0)}
      </span>
    )
  return (
    <span className={`clipped ${state === 'error' ? 'bad' : message ? 'warn' : ''}`} title={message ?? undefined}>
      {message && state !== 'waiting' ? message : transfer.shortage ? 'Waiting for disk space' : STATE_LABELS[state]}
    </span>
  )
}

export const COLUMNS: (Column<TransferView> & { order: Order })[] = [
  {
    id: 'queue',
    label: '#',
    compact: 'hidden',
    width: 48,
    isFigure: true,
    order: byQueuePosition,
    cell: ({ queuePosition }) => queuePosition,
  },
  {
    id: 'name',
    label: 'Name',
    compact: 'title',
    minWidth: 180,
    order: byText(({ name }) => name),
    cell: ({ name, client, inOrder, progress }) => (
      <>
        <span className="title clipped" title={name}>
          {name}
        </span>
        {inOrder && progress < 1 && <ListOrdered role="img" aria-label="Downloads in order" />}
        {client && (
          <span className="chip clipped" title={client}>
            {client}
          </span>
        )}
      </>
    ),
  },
  {
    id: 'size',
    label: 'Size',
    width: 76,
    minWidth: 64,
    isFigure: true,
    order: byNumber(({ size }) => size),
    cell: ({ size }) => size !== null && formatSize(size),
  },
  {
    id: 'progress',
    label: 'Progress',
    width: 140,
    minWidth: 96,
    order: byNumber(({ progress }) => progress),
    cell: (transfer) => (
      <>
        <ProgressBar transfer={transfer} />
        <span className="percent">{formatPercent(transfer.progress)}</span>
      </>
    ),
  },
  {
    id: 'state',
    label: 'Status',
    width: 170,
    minWidth: 150,
    // The longest stuck come first.
    order: (a, b) =>
      byNumber(({ stalledSince }) => (stalledSince === null ? null : Date.parse(stalledSince)))(a, b) ||
      collator.compare(STATE_LABELS[a.state], STATE_LABELS[b.state]),
    // An error needs the room of the speeds and the time left, which it does not have.
    span: ({ state }) => (state === 'error' ? 4 : 1),
    cell: statusOf,
  },
  {
    id: 'down',
    label: 'Down',
    width: 88,
    minWidth: 74,
    isFigure: true,
    order: byNumber(({ downloadSpeed }) => downloadSpeed),
    cell: ({ downloadSpeed }) => speed(downloadSpeed),
  },
  {
    id: 'up',
    label: 'Up',
    width: 88,
    minWidth: 74,
    isFigure: true,
    order: byNumber(({ uploadSpeed }) => uploadSpeed),
    cell: ({ uploadSpeed }) => speed(uploadSpeed),
  },
  {
    id: 'left',
    label: 'Time left',
    width: 80,
    minWidth: 68,
    isFigure: true,
    order: byNumber(secondsLeft),
    cell: timeLeft,
  },
  {
    id: 'ratio',
    label: 'Ratio',
    compact: 'hidden',
    width: 60,
    isFigure: true,
    order: byNumber(({ ratio }) => ratio),
    cell: ({ ratio }) => ratio.toFixed(2),
  },
  {
    id: 'rule',
    label: 'Added by',
    compact: 'hidden',
    width: 130,
    minWidth: 68,
    order: byText(({ rule }) => rule ?? ''),
    cell: ({ rule }) => <span className="clipped">{rule ?? 'You'}</span>,
  },
]
