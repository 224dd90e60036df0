import {
  ArrowDownUp,
  FileCheck,
  FilePlus,
  FolderInput,
  FolderOpen,
  type LucideIcon,
  Magnet,
  Pause,
  Play,
  Trash2,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { CommandId } from '../../shared/commands'
import type { TransferView } from '../../shared/transfer'
import { formatPercent, formatSize, formatSpeed } from '../../shared/units'
import { isEnabled, runCommand } from '../app/actions'
import { openContextMenu } from '../app/context-menu'
import { EngineOff } from '../importing/engine-off'
import { BottomPane } from '../ui/bottom-pane'
import { Button } from '../ui/button'
import { type Choice, type Column, Grid } from '../ui/grid'
import { Empty } from '../ui/notes'
import { choose, rangeOf } from '../ui/selection'
import { ProgressBar, STATE_LABELS, timeLeft } from './progress'
import { TransferDetailsPane } from './transfer-details'
import { useTransferSelection, useTransfers } from './transfers-store'

const speed = (bytesPerSecond: number): string => (bytesPerSecond >= 1 ? formatSpeed(bytesPerSecond) : '')

const COLUMNS: Column<TransferView>[] = [
  {
    id: 'name',
    label: 'Name',
    minWidth: 220,
    cell: ({ name, client }) => (
      <>
        <span className="title clipped" title={name}>
          {name}
        </span>
        {client && <span className="chip">{client}</span>}
      </>
    ),
  },
  { id: 'size', label: 'Size', width: 76, isFigure: true, cell: ({ size }) => size !== null && formatSize(size) },
  {
    id: 'progress',
    label: 'Progress',
    width: 140,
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
    width: 150,
    cell: ({ state, message }) => (
      <span className={`clipped ${state === 'error' ? 'bad' : message ? 'warn' : ''}`} title={message ?? undefined}>
        {message && state !== 'waiting' ? message : STATE_LABELS[state]}
      </span>
    ),
  },
  { id: 'down', label: 'Down', width: 88, isFigure: true, cell: ({ downloadSpeed }) => speed(downloadSpeed) },
  { id: 'up', label: 'Up', width: 88, isFigure: true, cell: ({ uploadSpeed }) => speed(uploadSpeed) },
  { id: 'left', label: 'Time left', width: 80, isFigure: true, cell: timeLeft },
  { id: 'ratio', label: 'Ratio', width: 60, isFigure: true, cell: ({ ratio }) => ratio.toFixed(2) },
  { id: 'rule', label: 'Added by', width: 130, cell: ({ rule }) => <span className="clipped">{rule ?? 'You'}</span> },
]

function CommandButton({ id, icon, children }: { id: CommandId; icon: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <Button icon={icon} disabled={!isEnabled(id)} onClick={() => runCommand(id)}>
      {children}
    </Button>
  )
}

export function TransfersView(): ReactNode {
  const transfers = useTransfers()
  const chosen = useTransferSelection()
  const cursor = transfers.findIndex(({ infoHash }) => infoHash === chosen.cursorId)
  const current = transfers[cursor]

  function chooseTransfer(index: number, how: Choice): void {
    const [from, to] = rangeOf(chosen, cursor, index, how, transfers.length)
    useTransferSelection.setState(
      choose(
        chosen,
        index,
        how,
        from,
        transfers.slice(from, to + 1).map(({ infoHash }) => infoHash),
      ),
    )
  }

  return (
    <div className="column">
      <div className="toolbar">
        <CommandButton id="addLink" icon={Magnet}>
          Add link…
        </CommandButton>
        <CommandButton id="addFile" icon={FilePlus}>
          Add file…
        </CommandButton>
        <span className="grow" />
        <CommandButton id="pause" icon={Pause}>
          Pause
        </CommandButton>
        <CommandButton id="resume" icon={Play}>
          Resume
        </CommandButton>
        <CommandButton id="recheck" icon={FileCheck}>
          Recheck
        </CommandButton>
        <CommandButton id="moveTransfer" icon={FolderInput}>
          Move…
        </CommandButton>
        <CommandButton id="showInFolder" icon={FolderOpen}>
          Show in folder
        </CommandButton>
        <CommandButton id="removeTransfer" icon={Trash2}>
          Remove…
        </CommandButton>
      </div>
      <EngineOff />
      {transfers.length === 0 ? (
        <Empty
          icon={ArrowDownUp}
          title="No transfers"
          actions={<Button onClick={() => runCommand('showRss')}>Go to your feeds</Button>}
        >
          What your rules take appears here. You can also paste or drop a magnet link or a .torrent file.
        </Empty>
      ) : (
        <Grid
          label="Transfers"
          columns={COLUMNS}
          total={transfers.length}
          rowAt={(index) => transfers[index]}
          selection={{ cursor, has: ({ infoHash }) => chosen.ids.has(infoHash), choose: chooseTransfer }}
          reveal={chosen.cursorId}
          onOpen={() => runCommand('showInFolder')}
          onMenu={(point) => openContextMenu('Transfer', point)}
        />
      )}
      {current && (
        <BottomPane label="the details" setting="detailsHeight">
          <TransferDetailsPane transfer={current} />
        </BottomPane>
      )}
    </div>
  )
}
