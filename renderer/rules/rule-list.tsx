import { ListFilter, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { runCommand } from '../app/actions'
import { focusInView } from '../app/navigation'
import { Button } from '../ui/button'
import { useCompact } from '../ui/compact'
import { SearchBox } from '../ui/fields'
import { Empty } from '../ui/notes'
import { ScopeTabs } from '../ui/scope-tabs'
import { AutoDownloadOff } from './auto-download-off'
import { isInOrder } from './rule-actions'
import { RuleTable } from './rule-table'
import { chosenRules, listRules, SCOPES, useRuleTable } from './rule-table-store'

function Toolbar(): ReactNode {
  const isCompact = useCompact()
  const { all, search, scope } = useRuleTable()
  return (
    <div className="toolbar">
      <SearchBox
        label="Search rules"
        value={search}
        onChange={(search) => listRules({ search })}
        onDown={() => focusInView('.rule-table [role=grid]')}
      />
      <ScopeTabs scopes={SCOPES} items={all} value={scope} onChange={(scope) => listRules({ scope })} />
      <span className="grow" />
      <Button icon={isCompact ? Play : undefined} disabled={all.length === 0} onClick={() => runCommand('runRules')}>
        <span className="label">Run rules now</span>
      </Button>
      <Button look="primary" onClick={() => runCommand('newRule')}>
        Add…
      </Button>
    </div>
  )
}

function ChosenBar(): ReactNode {
  const table = useRuleTable()
  const chosen = chosenRules(table)
  const isNone = chosen.length === 0
  return (
    <div className="toolbar chosen-rules">
      <Button disabled={isNone} onClick={() => runCommand('editRules')}>
        {chosen.length > 1 ? `Edit ${chosen.length.toLocaleString('en')} rules…` : 'Edit…'}
      </Button>
      <Button disabled={isNone} onClick={() => runCommand('toggleRules')}>
        {!isNone && chosen.every(({ enabled }) => enabled) ? 'Switch off' : 'Switch on'}
      </Button>
      <Button disabled={chosen.length !== 1} onClick={() => runCommand('duplicateRule')}>
        Duplicate
      </Button>
      <Button disabled={isNone} onClick={() => runCommand('removeRules')}>
        Remove
      </Button>
      <span className="hint grow">
        The first enabled rule that wants an article takes it.{' '}
        {isInOrder(table) ? 'Drag, or press Alt+↑ and Alt+↓, to reorder.' : 'Sort by Order to reorder.'}
      </span>
    </div>
  )
}

/** The rules with all that acts on them, for the Rules tab and for Settings. */
export function RuleList(): ReactNode {
  const hasRules = useRuleTable(({ all }) => all.length > 0)
  const hasRows = useRuleTable(({ listed }) => listed.length > 0)
  return (
    <div className="rule-list">
      <Toolbar />
      {hasRows ? (
        <RuleTable />
      ) : (
        <Empty icon={ListFilter} title={hasRules ? 'No such rule' : 'No rules yet'}>
          {hasRules ? 'Try fewer words, or All.' : 'Add… shows what a rule would catch as you type.'}
        </Empty>
      )}
      <ChosenBar />
    </div>
  )
}

export function RulesView(): ReactNode {
  return (
    <div className="column rules-view">
      <AutoDownloadOff />
      <RuleList />
    </div>
  )
}
