import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from 'react'
import { type CommandId, commands } from '../../shared/api/commands'
import { nameKeyPress } from '../../shared/api/keys'
import { runCommand } from '../app/actions'
import { bridge } from '../app/bridge'
import { openContextMenu } from '../app/menu-store'
import { attempt } from '../app/toasts'
import { Grid } from '../ui/grid'
import { isInOrder, movePast, ruleActions } from './rule-actions'
import { RULE_COLUMNS } from './rule-columns'
import { chooseRule, chosenRules, cursorOf, listRules, type RuleRow, useRuleTable } from './rule-table-store'

const DRAG_TYPE = 'application/x-weir-rule'
const ALT_KEYS: Record<string, CommandId> = { ArrowUp: 'rulesUp', ArrowDown: 'rulesDown' }

/** The table takes the Rule menu's keys itself, so that they also work in Settings. */
function commandOf(event: KeyboardEvent): CommandId | undefined {
  if (event.altKey) return ALT_KEYS[event.key]
  if (event.key === ' ') return 'toggleRules'
  const keys = nameKeyPress(event, bridge.isMac) ?? ''
  return (Object.keys(ruleActions) as CommandId[]).find((id) => commands[id].keys?.includes(keys))
}

function onKeyDown(event: KeyboardEvent): void {
  const id = (event.target as Element).matches('[role=grid]') && commandOf(event)
  if (!id) return
  event.preventDefault()
  event.stopPropagation()
  runCommand(id)
}

export function RuleTable(): ReactNode {
  const table = useRuleTable()
  const { listed, chosen, sort, reveal } = table
  const [dropId, setDropId] = useState<string | null>(null)

  const rowProps = ({ rule }: RuleRow): ComponentProps<'div'> => ({
    draggable: isInOrder(table),
    // A press on one of several chosen rows may begin a drag of them all, so only the click narrows the choice.
    onMouseDownCapture(event) {
      const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey)
      if (isPlain && chosen.ids.has(rule.id)) event.stopPropagation()
    },
    onClick({ shiftKey, ctrlKey, metaKey }) {
      if (shiftKey || ctrlKey || metaKey) return
      chooseRule(
        listed.findIndex((row) => row.rule === rule),
        'only',
      )
    },
    onDragStart: ({ dataTransfer }) => dataTransfer.setData(DRAG_TYPE, rule.id),
    onDragEnter: ({ dataTransfer }) => dataTransfer.types.includes(DRAG_TYPE) && setDropId(rule.id),
    onDragEnd: () => setDropId(null),
    onDrop(event) {
      if (!event.dataTransfer.getData(DRAG_TYPE)) return
      event.preventDefault()
      setDropId(null)
      attempt(movePast(chosenRules(), rule))
    },
  })

  return (
    <div className="rule-table" onKeyDownCapture={onKeyDown}>
      <Grid
        label="Rules"
        columns={RULE_COLUMNS}
        total={listed.length}
        rowAt={(index) => listed[index]}
        rowClass={({ rule: { id } }) => (id === dropId && !chosen.ids.has(id) ? 'drop-target' : '')}
        rowProps={rowProps}
        selection={{ cursor: cursorOf(table), has: ({ rule }) => chosen.ids.has(rule.id), choose: chooseRule }}
        sort={{
          ...sort,
          onSort: (id) => listRules({ sort: { id, descending: id === sort.id ? !sort.descending : id === 'last' } }),
        }}
        reveal={reveal}
        onOpen={() => runCommand('editRules')}
        compactHeight={92}
        onTap={() => runCommand('editRules')}
        onMenu={(point) => openContextMenu('Rule', point)}
      />
    </div>
  )
}
