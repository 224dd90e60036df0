import { hasNoFeeds, type RuleView } from '../../shared/model/rule'
import { takesEverything } from '../../shared/rules/compile'
import { summariseCaught } from '../../shared/rules/summary'
import { plural } from '../../shared/util/units'
import type { Action } from '../app/action'
import { call } from '../app/bridge'
import { confirm, openDialog } from '../app/dialogs'
import { useNavigation } from '../app/navigation'
import { showToast } from '../app/toasts'
import { confirmTakingEverything, confirmWidening } from './rule-dialog'
import { chosenRules, moveRules, revealRule, useRuleTable } from './rule-table-store'
import { useRules } from './rules-store'

const idsOf = (rules: RuleView[]): string[] => rules.map(({ id }) => id)

export async function toggleRule(rule: RuleView): Promise<void> {
  const widens = !rule.enabled && hasNoFeeds(rule)
  if (widens && !(await confirmWidening())) return
  if (!rule.enabled && takesEverything(rule) && !(await confirmTakingEverything())) return
  await call('rules.edit', { id: rule.id, changes: { enabled: !rule.enabled, feeds: widens ? 'all' : rule.feeds } })
}

/** Asks once for all of the rules that would take every article. */
export async function confirmWideRules(rules: RuleView[]): Promise<boolean> {
  const [first, ...others] = rules.filter((rule) => rule.enabled && takesEverything(rule))
  if (!first) return true
  const which = `“${first.name}”${others.length > 0 ? ` and ${plural(others.length, 'other rule')}` : ''}`
  const text = `Nothing narrows down the titles in ${which}, so every new article in their feeds will be downloaded.`
  return confirm('Take everything?', text, 'Take everything')
}

/** Switches all of them on, or off if all are on. */
async function toggle(rules: RuleView[]): Promise<void> {
  if (rules.length === 1) return toggleRule(rules[0] as RuleView)
  const [ids, off] = [idsOf(rules), rules.filter((rule) => !rule.enabled)]
  const enabled = off.length > 0
  if (!(await confirmWideRules(off.map((rule) => ({ ...rule, enabled }))))) return
  await call('rules.editMany', { ids, changes: { enabled } })
  const caught = enabled ? summariseCaught(await call('rules.countCaught', { ids })) : ''
  showToast(`Switched ${enabled ? 'on' : 'off'} ${plural(ids.length, 'rule')}. ${caught}`.trim())
}

async function remove(rules: RuleView[]): Promise<void> {
  const [which, text] =
    rules.length === 1
      ? [rules[0]?.name, 'What it has added stays, and so does the history.']
      : [plural(rules.length, 'rule'), 'What they have added stays, and so does the history.']
  if (await confirm(`Remove ${which}?`, text, 'Remove')) await call('rules.remove', { ids: idsOf(rules) })
}

function edit(rules: RuleView[]): void {
  openDialog(rules.length === 1 ? { kind: 'rule', id: rules[0]?.id } : { kind: 'many-rules', ids: idsOf(rules) })
}

async function duplicate([rule]: RuleView[]): Promise<void> {
  const { id } = await call('rules.duplicate', { id: (rule as RuleView).id })
  await useRules.reload()
  revealRule(id)
}

/** Up and down mean something only while the table shows the order in which the rules run. */
export function isInOrder({ sort } = useRuleTable.getState()): boolean {
  return sort.id === 'place' && !sort.descending
}

/** Moves the rules to just beyond another: above it if it is above the first of them, and otherwise below. */
export async function movePast(rules: RuleView[], target: RuleView | undefined): Promise<void> {
  const { all } = useRuleTable.getState()
  const ids = new Set(idsOf(rules))
  if (!target || ids.has(target.id)) return
  const isBelow = all.indexOf(target) > all.findIndex(({ id }) => ids.has(id))
  await moveRules(ids, all.filter(({ id }) => !ids.has(id)).indexOf(target) + Number(isBelow))
}

function step(rules: RuleView[], by: -1 | 1): Promise<void> {
  const { listed } = useRuleTable.getState()
  const edge = rules.at(by < 0 ? 0 : -1)
  return movePast(rules, listed[listed.findIndex(({ rule }) => rule === edge) + by]?.rule)
}

function isShown(): boolean {
  const { view, settingsPage } = useNavigation.getState()
  return view === 'rules' || (view === 'settings' && settingsPage === 'RSS')
}

function onChosen(run: (rules: RuleView[]) => unknown, applies: () => boolean = () => true): Action {
  return {
    run: () => run(chosenRules()),
    isEnabled: () => isShown() && chosenRules().length > 0 && applies(),
    keysWithin: '[role=grid]',
  }
}

export const ruleActions = {
  editRules: onChosen(edit),
  toggleRules: onChosen(toggle),
  duplicateRule: onChosen(duplicate, () => chosenRules().length === 1),
  rulesToTop: onChosen((rules) => moveRules(new Set(idsOf(rules)), 0)),
  rulesUp: onChosen((rules) => step(rules, -1), isInOrder),
  rulesDown: onChosen((rules) => step(rules, 1), isInOrder),
  rulesToBottom: onChosen((rules) => moveRules(new Set(idsOf(rules)), useRuleTable.getState().all.length)),
  removeRules: onChosen(remove),
} satisfies Record<string, Action>
