import { CircleAlert, Info, ScrollText, TriangleAlert } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { LogEntry } from '../../shared/api/events'
import { formatMoment } from '../../shared/util/dates'
import { foldForFilter } from '../../shared/util/fold'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { focusInView } from '../app/navigation'
import { Check, SearchBox } from '../ui/fields'
import { Grid } from '../ui/grid'
import type { Column } from '../ui/grid-columns'
import { Empty, Glyph } from '../ui/notes'

const LOOKS = { info: [Info, 'muted'], warning: [TriangleAlert, 'warn'], error: [CircleAlert, 'bad'] } as const

const COLUMNS: Column<LogEntry>[] = [
  {
    id: 'message',
    label: 'Event',
    hasGlyph: true,
    compact: 'title',
    cell: ({ level, message }) => (
      <>
        <Glyph icon={LOOKS[level][0]} label={level} className={LOOKS[level][1]} />
        <span className="title clipped">{message}</span>
      </>
    ),
  },
  { id: 'time', label: 'When', width: 170, cell: ({ time }) => formatMoment(Date.parse(time)).replace(/^on /, '') },
]

const keyOf = (entry?: LogEntry): string => `${entry?.time} ${entry?.message}`

export function LogView(): ReactNode {
  const [filter, setFilter] = useState('')
  const [problemsOnly, setProblemsOnly] = useState(false)
  const [chosenKey, setChosenKey] = useState('')
  const { value: all } = useLive(['log'], null, () => call('log.list', {}))
  const words = foldForFilter(filter).split(/\s+/)
  const isShown = ({ level, message }: LogEntry): boolean =>
    (!problemsOnly || level !== 'info') && words.every((word) => foldForFilter(message).includes(word))
  const entries = (all ?? []).filter(isShown).reverse()
  const cursor = entries.findIndex((entry) => keyOf(entry) === chosenKey)

  return (
    <div className="column">
      <div className="toolbar">
        <SearchBox
          label="Filter events"
          value={filter}
          onChange={setFilter}
          onDown={() => focusInView('[role=grid]')}
        />
        <Check label="Problems only" value={problemsOnly} onChange={setProblemsOnly} />
      </div>
      {all && entries.length === 0 ? (
        <Empty icon={ScrollText} title="No events">
          {all.length > 0
            ? 'Clear the filter to see them all.'
            : 'Add a feed and a rule, and Weir notes here what it adds, or why it could not.'}
        </Empty>
      ) : (
        <Grid
          label="Events"
          columns={COLUMNS}
          total={entries.length}
          rowAt={(index) => entries[index]}
          selection={{
            cursor,
            has: (entry) => entry === entries[cursor],
            choose: (index) => setChosenKey(keyOf(entries[index])),
          }}
        />
      )}
      {cursor >= 0 && <p className="foot-note selectable">{entries[cursor]?.message}</p>}
    </div>
  )
}
