import { Hourglass } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TransferView } from '../../shared/model/transfer'
import { filterTransfers, STATE_FILTER_IDS, STATE_FILTERS, type StateFilter } from '../../shared/rules/transfer-filter'
import { groupBy } from '../../shared/util/collections'
import { focusInView } from '../app/navigation'
import { Button } from '../ui/button'
import { SearchBox } from '../ui/fields'
import { clearTransferFilter, useTransferFilter } from './transfers-store'

interface Choice {
  value: string | undefined
  label: string
  count: number
}

interface ChooserProps {
  label: string
  choices: Choice[]
  value: string | undefined
  onChange(value: string | undefined): void
}

function Chooser({ label, choices, value, onChange }: ChooserProps): ReactNode {
  // An option's own value must be text, and the empty text is already a category.
  const keyOf = (chosen: string | undefined): string => (chosen === undefined ? 'all' : `=${chosen}`)
  return (
    <select
      aria-label={label}
      className={value === undefined ? undefined : 'narrowing'}
      value={keyOf(value)}
      onChange={({ target }) => onChange(choices[target.selectedIndex]?.value)}
    >
      {choices.map((choice) => (
        <option key={keyOf(choice.value)} value={keyOf(choice.value)}>
          {choice.label} ({choice.count.toLocaleString('en')})
        </option>
      ))}
    </select>
  )
}

interface Props {
  all: TransferView[]
  /** The transfers that match the filter's words. */
  found: TransferView[]
  now: number
}

/** Each count is of what that choice would show, with the other filters as they stand. */
export function FilterBar({ all, found, now }: Props): ReactNode {
  const { words = '', ...filter } = useTransferFilter()
  const change = useTransferFilter.setState
  const anyState = filterTransfers(found, { ...filter, state: undefined }, now)
  const states: Choice[] = STATE_FILTER_IDS.map((state) => ({
    value: state,
    label: STATE_FILTERS[state].label,
    count: filterTransfers(anyState, { state }, now).length,
  }))
  const stuck = states.find(({ value }) => value === 'stuck')?.count ?? 0

  function choicesOf(key: 'category' | 'rule', anyLabel: string, noneLabel: string): Choice[] {
    const nameOf = (transfer: TransferView): string => transfer[key] ?? ''
    const left = filterTransfers(found, { ...filter, [key]: undefined }, now)
    const groups = groupBy(left, nameOf)
    const names = [...new Set([...all.map(nameOf), filter[key] ?? ''])].sort((a, b) => a.localeCompare(b))
    return [
      { value: undefined, label: anyLabel, count: left.length },
      ...names.map((name) => ({ value: name, label: name || noneLabel, count: groups.get(name)?.length ?? 0 })),
    ]
  }

  return (
    <div className="toolbar filters">
      <SearchBox
        label="Filter transfers"
        value={words}
        onChange={(words) => change({ words })}
        onDown={() => focusInView('[role=grid]')}
      />
      <Chooser
        label="State"
        choices={[{ value: undefined, label: 'All states', count: anyState.length }, ...states]}
        value={filter.state}
        onChange={(state) => change({ state: state as StateFilter | undefined })}
      />
      <Chooser
        label="Category"
        choices={choicesOf('category', 'All categories', 'No category')}
        value={filter.category}
        onChange={(category) => change({ category })}
      />
      <Chooser
        label="Rule"
        choices={choicesOf('rule', 'All rules', 'Added by you')}
        value={filter.rule}
        onChange={(rule) => change({ rule })}
      />
      {(words || Object.values(filter).some((value) => value !== undefined)) && (
        <Button look="link" onClick={clearTransferFilter}>
          Show all
        </Button>
      )}
      <span className="grow" />
      {stuck > 0 && filter.state !== 'stuck' && (
        <Button icon={Hourglass} onClick={() => change({ state: 'stuck' })}>
          {stuck.toLocaleString('en')} stuck
        </Button>
      )}
    </div>
  )
}
