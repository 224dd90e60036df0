import { Square, SquareCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { QUIET_DAYS } from '../../shared/rules/rule-state'
import { formatShortDate } from '../../shared/util/dates'
import { attempt } from '../app/toasts'
import type { Column } from '../ui/grid-columns'
import { toggleRule } from './rule-actions'
import { type RuleRow, stateOf } from './rule-table-store'

function name({ rule }: RuleRow): ReactNode {
  const Tick = rule.enabled ? SquareCheck : Square
  return (
    <>
      <span className="glyph">
        <Tick
          className={`tick ${rule.enabled ? 'accent' : 'muted'}`}
          onClick={() => attempt(toggleRule(rule))}
          onDoubleClick={(event) => event.stopPropagation()}
        />
      </span>
      <span className={`clipped ${rule.enabled ? 'rule-name' : ''}`} title={rule.name}>
        {rule.name}
      </span>
    </>
  )
}

function wants({ rule: { problem }, summary }: RuleRow): ReactNode {
  return (
    <span className={`clipped ${problem ? 'bad' : ''}`} title={problem ?? summary}>
      {problem ?? summary}
    </span>
  )
}

function state({ rule }: RuleRow): ReactNode {
  const word = stateOf(rule)
  if (word === 'Quiet')
    return (
      <span className="warn" title={`It has taken nothing for ${QUIET_DAYS} days`}>
        {word}
      </span>
    )
  return <span className={word === 'Problem' ? 'bad' : undefined}>{word}</span>
}

function last({ rule: { lastMatch } }: RuleRow): ReactNode {
  return (
    <span className="clipped" title={lastMatch?.title}>
      {lastMatch ? `${formatShortDate(Date.parse(lastMatch.time))} · ${lastMatch.title}` : 'No match yet'}
    </span>
  )
}

export const RULE_COLUMNS: Column<RuleRow>[] = [
  {
    id: 'place',
    label: 'Order',
    compact: 'hidden',
    width: 68,
    minWidth: 68,
    isFigure: true,
    cell: ({ place }) => place,
  },
  { id: 'name', label: 'Name', width: 260, minWidth: 130, hasGlyph: true, compact: 'title', cell: name },
  { id: 'wants', label: 'Wants', minWidth: 200, cell: wants },
  { id: 'state', label: 'State', width: 80, minWidth: 72, cell: state },
  { id: 'last', label: 'Last match', width: 240, minWidth: 110, cell: last },
]
