import { GripVertical, Square, SquareCheck } from 'lucide-react'
import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from 'react'
import { nameKeyPress } from '../../shared/api/keys'
import type { RuleView } from '../../shared/model/rule'
import { hasNoFeeds } from '../../shared/model/rule'
import { takesEverything } from '../../shared/rules/compile'
import { summariseRule } from '../../shared/rules/summary'
import { formatShortDate } from '../../shared/util/dates'
import { runCommand } from '../app/actions'
import { bridge, call } from '../app/bridge'
import { confirm, openDialog } from '../app/dialogs'
import { focusInView } from '../app/navigation'
import { attempt } from '../app/toasts'
import { Button } from '../ui/button'
import { SearchBox } from '../ui/fields'
import { ListBox } from '../ui/list-box'
import { confirmTakingEverything, confirmWidening } from './rule-dialog'
import { useRules } from './rules-store'

const DRAG_TYPE = 'application/x-weir-rule'

export async function toggleRule(rule: RuleView): Promise<void> {
  const widens = !rule.enabled && hasNoFeeds(rule)
  if (widens && !(await confirmWidening())) return
  if (!rule.enabled && takesEverything(rule) && !(await confirmTakingEverything())) return
  await call('rules.edit', { id: rule.id, changes: { enabled: !rule.enabled, feeds: widens ? 'all' : rule.feeds } })
}

async function remove({ id, name }: RuleView): Promise<void> {
  if (await confirm(`Remove ${name}?`, 'What it has added stays, and so does the history.', 'Remove'))
    await call('rules.remove', { id })
}

function edit({ id }: RuleView): void {
  openDialog({ kind: 'rule', id })
}

function RuleRow({ rule }: { rule: RuleView }): ReactNode {
  const { name, enabled, problem, lastMatch } = rule
  const Tick = enabled ? SquareCheck : Square
  return (
    <>
      <GripVertical className="muted" />
      <Tick
        className={`tick ${enabled ? 'accent' : 'muted'}`}
        onClick={() => attempt(toggleRule(rule))}
        onDoubleClick={(event) => event.stopPropagation()}
      />
      <div className="grow">
        <div className="clipped">{name}</div>
        <div className={`hint clipped ${problem ? 'bad' : ''}`}>{problem ?? summariseRule(rule)}</div>
      </div>
      <span className="hint clipped aside" title={lastMatch?.title}>
        {lastMatch ? `Last match ${formatShortDate(Date.parse(lastMatch.time))}: ${lastMatch.title}` : 'No match yet'}
      </span>
    </>
  )
}

export function RuleList(): ReactNode {
  const rules = useRules() ?? []
  const [search, setSearch] = useState('')
  const [chosenId, setChosenId] = useState<string | null>(null)
  const [dropId, setDropId] = useState<string | null>(null)
  const words = search.toLowerCase().split(/\s+/)
  const found = rules.filter((rule) =>
    words.every((word) => `${rule.name} ${summariseRule(rule)}`.toLowerCase().includes(word)),
  )
  const chosen = found.find(({ id }) => id === chosenId) ?? found[0]
  const moveTo = (id: string, target?: RuleView): void =>
    attempt(target && call('rules.move', { id, to: rules.indexOf(target) }))

  function onKeyDown(event: KeyboardEvent): void {
    const step = event.altKey ? { ArrowUp: -1, ArrowDown: 1 }[event.key] : undefined
    if (!chosen) return
    setChosenId(chosen.id)
    if (step) moveTo(chosen.id, found[found.indexOf(chosen) + step])
    else if (event.key === ' ') attempt(toggleRule(chosen))
    else if (nameKeyPress(event, bridge.isMac) === 'Delete') attempt(remove(chosen))
    else return
    event.preventDefault()
  }

  const optionProps = (rule: RuleView): ComponentProps<'div'> => ({
    'aria-checked': rule.enabled,
    draggable: true,
    onDragStart: ({ dataTransfer }) => dataTransfer.setData(DRAG_TYPE, rule.id),
    className: rule.id === dropId && rule !== chosen ? 'drop-target' : undefined,
    onDragEnter: ({ dataTransfer }) => dataTransfer.types.includes(DRAG_TYPE) && setDropId(rule.id),
    onDragEnd: () => setDropId(null),
    onDrop(event) {
      const id = event.dataTransfer.getData(DRAG_TYPE)
      if (id) event.preventDefault()
      if (id) moveTo(id, rule)
    },
  })

  return (
    <>
      <div className="row wrapping">
        <Button onClick={() => runCommand('newRule')}>Add…</Button>
        <Button disabled={!chosen} onClick={() => chosen && edit(chosen)}>
          Edit…
        </Button>
        <Button disabled={!chosen} onClick={() => attempt(chosen && remove(chosen))}>
          Remove
        </Button>
        <Button
          disabled={!chosen}
          onClick={() =>
            attempt(chosen && call('rules.duplicate', { id: chosen.id }).then(({ id }) => setChosenId(id)))
          }
        >
          Duplicate
        </Button>
        <Button disabled={rules.length === 0} onClick={() => runCommand('runRules')}>
          Run rules now
        </Button>
        <SearchBox
          label="Search rules"
          value={search}
          onChange={setSearch}
          onDown={() => focusInView('#rules [role=listbox]')}
        />
      </div>
      {found.length === 0 ? (
        <p className="boxed placeholder">
          {rules.length === 0
            ? 'No rules yet. Add… shows what one would catch as you type.'
            : 'No rule has those words. Try fewer.'}
        </p>
      ) : (
        <ListBox
          label="Rules"
          className="boxed tall"
          items={found}
          chosenId={chosen?.id ?? null}
          onChoose={({ id }) => setChosenId(id)}
          onOpen={edit}
          onKeyDown={onKeyDown}
          optionProps={optionProps}
        >
          {(rule) => <RuleRow rule={rule} />}
        </ListBox>
      )}
      <p className="hint">
        The first enabled rule that wants an article takes it. Drag, or press Alt+↑ and Alt+↓, to reorder; Space
        switches a rule on or off.
      </p>
    </>
  )
}
