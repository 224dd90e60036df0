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
  SearchX,
  Trash2,
} from 'lucide-react'
import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react'
import type { CommandId } from '../../shared/api/commands'
import type { TransferView } from '../../shared/model/transfer'
import { filterTransfers } from '../../shared/rules/transfer-filter'
import { isEnabled, runCommand } from '../app/actions'
import { openContextMenu } from '../app/menu-store'
import { returnToList, showPane, usePane } from '../app/navigation'
import { EngineOff } from '../importing/engine-off'
import { BottomPane } from '../ui/bottom-pane'
import { Button } from '../ui/button'
import { useCompact } from '../ui/compact'
import { Grid } from '../ui/grid'
import { Empty } from '../ui/notes'
import type { Choice } from '../ui/selection'
import { choose, rangeOf, subjectOf, successorOf } from '../ui/selection'
import { useNow } from '../ui/use-now'
import { FilterBar } from './filter-bar'
import { COLUMNS } from './transfer-columns'
import { TransferDetailsPane } from './transfer-details'
import { useTransferFilter, useTransferSelection, useTransfers } from './transfers-store'

type Sort = { id: string; descending: boolean } | null

/** A heading sorts one way, then the other, and then leaves the newest first again. */
function nextSort(sort: Sort, id: string): Sort {
  if (sort?.id !== id) return { id, descending: false }
  return sort.descending ? null : { id, descending: true }
}

function sorted(transfers: TransferView[], sort: Sort): TransferView[] {
  const order = COLUMNS.find(({ id }) => id === sort?.id)?.order
  return order ? transfers.toSorted(sort?.descending ? (a, b) => order(b, a) : order) : transfers
}

function CommandButton({ id, icon, children }: { id: CommandId; icon: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <Button icon={icon} disabled={!isEnabled(id)} onClick={() => runCommand(id)}>
      {children}
    </Button>
  )
}

function TransferButtons(): ReactNode {
  return (
    <>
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
    </>
  )
}

/** What the list's row and toolbar show, for the compact layout, where the details cover them. */
function Summary({ transfer }: { transfer: TransferView }): ReactNode {
  return (
    <div className="transfer-summary">
      <h2 className="selectable">{transfer.name}</h2>
      <dl>
        {COLUMNS.filter(({ id }) => id !== 'name').map(({ id, label, cell }) => (
          <div key={id} data-column={id}>
            <dt>{id === 'queue' ? 'Queue' : label}</dt>
            <dd>{cell(transfer)}</dd>
          </div>
        ))}
      </dl>
      <div className="row wrapping">
        <TransferButtons />
      </div>
    </div>
  )
}

export function TransfersView(): ReactNode {
  const all = useTransfers()
  const { words, ...filter } = useTransferFilter()
  const [sort, setSort] = useState<Sort>(null)
  const now = useNow()
  const found = useMemo(() => sorted(filterTransfers(all, { words }, 0), sort), [all, words, sort])
  const transfers = filterTransfers(found, filter, now)
  const chosen = useTransferSelection()
  const cursor = transfers.findIndex(({ infoHash }) => infoHash === chosen.cursorId)
  const subject = subjectOf(chosen)
  const current = transfers.find(({ infoHash }) => infoHash === subject)

  const isCompact = useCompact()
  const pane = usePane('transfers')
  useLayoutEffect(() => {
    if (pane === 1 && !current) returnToList('transfers')
  }, [pane, current])

  const listedBefore = useRef(transfers)
  useLayoutEffect(() => {
    const before = listedBefore.current
    listedBefore.current = transfers
    const { cursorId } = chosen
    if (cursorId === null || cursor >= 0 || all.some(({ infoHash }) => infoHash === cursorId)) return
    const remaining = new Set(transfers.map(({ infoHash }) => infoHash))
    const next = successorOf(
      cursorId,
      before.map(({ infoHash }) => infoHash),
      (id) => remaining.has(id),
    )
    // While others of the choice are left, only the cursor moves, so that no command meets a row that was not chosen.
    const ids = [...chosen.ids].some((id) => remaining.has(id)) ? chosen.ids : new Set([next ?? []].flat())
    if (!next) return
    returnToList('transfers')
    useTransferSelection.setState({ ids, cursorId: next, reach: 0 })
  })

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
        {!isCompact && <TransferButtons />}
      </div>
      {all.length > 0 && <FilterBar all={all} found={found} now={now} />}
      <EngineOff />
      {all.length === 0 ? (
        <Empty
          icon={ArrowDownUp}
          title="No transfers"
          actions={<Button onClick={() => runCommand('showRss')}>Go to your feeds</Button>}
        >
          What your rules take appears here. You can also paste or drop a magnet link or a .torrent file.
        </Empty>
      ) : transfers.length === 0 ? (
        <Empty icon={SearchX} title="No transfer matches">
          Try other words, or another state, category or rule.
        </Empty>
      ) : (
        <Grid
          label="Transfers"
          columns={COLUMNS}
          total={transfers.length}
          rowAt={(index) => transfers[index]}
          selection={{ cursor, has: ({ infoHash }) => chosen.ids.has(infoHash), choose: chooseTransfer }}
          sort={{ id: '', descending: false, ...sort, onSort: (id) => setSort(nextSort(sort, id)) }}
          reveal={chosen.cursorId && JSON.stringify([chosen.cursorId, sort])}
          onOpen={() => runCommand('showInFolder')}
          compactHeight={92}
          onTap={() => showPane('transfers', 1)}
          onMenu={(point) => openContextMenu('Transfer', point)}
        />
      )}
      {current && (
        <BottomPane label="the details" setting="detailsHeight" isOpen={pane === 1}>
          {isCompact && <Summary transfer={current} />}
          <TransferDetailsPane transfer={current} />
        </BottomPane>
      )}
    </div>
  )
}
