import { History } from 'lucide-react'
import { type ReactNode, useCallback, useState } from 'react'
import type { TakeView } from '../../shared/model/take'
import { takeOutcome } from '../../shared/model/take-words'
import { formatShortDate } from '../../shared/util/dates'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { focusInView } from '../app/navigation'
import { SearchBox } from '../ui/fields'
import { Grid } from '../ui/grid'
import type { Column } from '../ui/grid-columns'
import { Empty } from '../ui/notes'
import { Fate } from './fate'
import { TakeGlyph } from './take-glyph'

const PAGE_SIZE = 100

const COLUMNS: Column<TakeView>[] = [
  {
    id: 'title',
    label: 'Title',
    hasGlyph: true,
    compact: 'title',
    cell: (take) => (
      <>
        <TakeGlyph status={take.status} delivery={take.delivery} infoHash={take.infoHash} setAside={take.setAside} />
        <span className="title clipped" title={take.title}>
          {take.title}
        </span>
      </>
    ),
  },
  {
    id: 'outcome',
    label: 'Outcome',
    width: 260,
    cell: (take) => (
      <span className="clipped" title={take.reason}>
        {takeOutcome(take)}
      </span>
    ),
  },
  {
    id: 'rule',
    label: 'Rule',
    compact: 'hidden',
    width: 140,
    cell: ({ rule }) => <span className="clipped">{rule ?? 'You'}</span>,
  },
  {
    id: 'feed',
    label: 'Feed',
    compact: 'hidden',
    width: 132,
    cell: ({ feed }) => <span className="clipped">{feed}</span>,
  },
  { id: 'time', label: 'When', width: 104, minWidth: 96, cell: ({ time }) => formatShortDate(Date.parse(time)) },
]

export function HistoryView(): ReactNode {
  const [filter, setFilter] = useState('')
  const [offset, setOffset] = useState(0)
  const [chosen, setChosen] = useState<{ id?: string; index: number }>({ index: -1 })
  const { value: page } = useLive(['history'], [filter, offset], async () => ({
    offset,
    ...(await call('history.page', { filter, offset, limit: 3 * PAGE_SIZE })),
  }))
  const onRange = useCallback(
    (first: number) => setOffset(Math.max(Math.floor(first / PAGE_SIZE) - 1, 0) * PAGE_SIZE),
    [],
  )
  const rowAt = (index: number): TakeView | undefined => page?.rows[index - page.offset]
  // A row that was chosen before it had loaded has no id yet, and is found by its index.
  const take = chosen.id ? page?.rows.find(({ id }) => id === chosen.id) : rowAt(chosen.index)
  const cursor = page && take ? page.offset + page.rows.indexOf(take) : chosen.index

  return (
    <div className="column">
      <div className="toolbar">
        <SearchBox
          label="Filter history"
          value={filter}
          onChange={setFilter}
          onDown={() => focusInView('[role=grid]')}
        />
      </div>
      {page?.total === 0 ? (
        <Empty icon={History} title={filter ? 'Nothing has those words' : 'Nothing taken yet'}>
          {filter ? 'Try fewer words.' : 'Write a rule or download an article, and what became of it is kept here.'}
        </Empty>
      ) : (
        <Grid
          label="History"
          columns={COLUMNS}
          total={page?.total ?? 0}
          rowAt={rowAt}
          selection={{
            cursor,
            has: (row) => row === take,
            choose: (index) => setChosen({ index, id: rowAt(index)?.id }),
          }}
          onRange={onRange}
        />
      )}
      {take && (
        <section className="foot-note" aria-label="What became of it">
          <Fate take={take} />
        </section>
      )}
    </div>
  )
}
