import { create } from 'zustand'
import type { RuleView } from '../../shared/model/rule'
import { isQuietRule } from '../../shared/rules/rule-state'
import { summariseRule } from '../../shared/rules/summary'
import { movedTo, remember } from '../../shared/util/collections'
import { foldForFilter } from '../../shared/util/fold'
import { call } from '../app/bridge'
import { coalesce } from '../app/live'
import { returnToList } from '../app/navigation'
import { type Choice, type Chosen, choose, NOTHING_CHOSEN, rangeOf } from '../ui/selection'
import { useRules } from './rules-store'

export const SCOPES = {
  All: () => true,
  Problems: (rule: RuleView) => rule.problem !== null,
  Quiet: (rule: RuleView) => isQuietRule(rule, Date.now()),
  Off: (rule: RuleView) => !rule.enabled,
}
export type Scope = keyof typeof SCOPES

export interface RuleRow {
  rule: RuleView
  /** In the order in which the rules run, from 1. */
  place: number
  summary: string
}

export const STATES = ['Problem', 'Quiet', 'On', 'Off'] as const
export function stateOf(rule: RuleView): (typeof STATES)[number] {
  if (rule.problem) return 'Problem'
  return !rule.enabled ? 'Off' : rule.lastMatch && SCOPES.Quiet(rule) ? 'Quiet' : 'On'
}

const byText = new Intl.Collator(undefined, { numeric: true }).compare
const ORDERS: Record<string, (a: RuleRow, b: RuleRow) => number> = {
  place: (a, b) => a.place - b.place,
  name: (a, b) => byText(a.rule.name, b.rule.name),
  wants: (a, b) => byText(a.summary, b.summary),
  state: (a, b) => STATES.indexOf(stateOf(a.rule)) - STATES.indexOf(stateOf(b.rule)),
  last: (a, b) => byText(a.rule.lastMatch?.time ?? '', b.rule.lastMatch?.time ?? ''),
}

interface Question {
  search: string
  scope: Scope
  sort: { id: string; descending: boolean }
}
const IN_ORDER = { id: 'place', descending: false }

interface Table extends Question {
  /** With the moves that are still being saved. */
  all: RuleView[]
  listed: RuleRow[]
  chosen: Chosen
  /** A new object brings the cursor into view. */
  reveal: object
}

export const useRuleTable = create<Table>(() => ({
  search: '',
  scope: 'All',
  sort: IN_ORDER,
  all: [],
  listed: [],
  chosen: NOTHING_CHOSEN,
  reveal: {},
}))

const summaries = new WeakMap<RuleView, string>()
const only = (id: string): Chosen => ({ ids: new Set([id]), cursorId: id, reach: 0 })

export function cursorOf({ listed, chosen }: Pick<Table, 'listed' | 'chosen'>): number {
  return listed.findIndex(({ rule }) => rule.id === chosen.cursorId)
}

/** When the cursor's rule leaves the list, the one that takes its place is chosen. */
export function listRules(changes: Partial<Question & Pick<Table, 'all' | 'chosen'>>): void {
  const before = useRuleTable.getState()
  const { all, search, scope, sort, chosen } = { ...before, ...changes }
  const words = foldForFilter(search).split(/\s+/)
  const listed = all
    .map((rule, index) => ({ rule, place: index + 1, summary: remember(summaries, rule, () => summariseRule(rule)) }))
    .filter(({ rule, summary }) => {
      const text = foldForFilter(`${rule.name} ${summary} ${rule.problem ?? ''}`)
      return SCOPES[scope](rule) && words.every((word) => text.includes(word))
    })
    .sort((a, b) => (ORDERS[sort.id]?.(a, b) ?? 0) * (sort.descending ? -1 : 1))
  const firstChosen = before.listed.findIndex(({ rule }) => chosen.ids.has(rule.id))
  const next = listed[changes.all ? Math.max(firstChosen, 0) : 0] ?? listed.at(-1)
  const isCursorGone = cursorOf({ listed, chosen }) < 0
  if (isCursorGone) returnToList('rules')
  useRuleTable.setState({
    ...changes,
    listed,
    chosen: next && isCursorGone ? only(next.rule.id) : chosen,
    reveal: changes.all ? before.reveal : {},
  })
}

export function chooseRule(index: number, how: Choice): void {
  const table = useRuleTable.getState()
  const [from, to] = rangeOf(table.chosen, cursorOf(table), index, how, table.listed.length)
  const ids = table.listed.slice(from, to + 1).map(({ rule }) => rule.id)
  useRuleTable.setState({ chosen: choose(table.chosen, index, how, from, ids) })
}

/** Without those that the search hides, so that no command acts on a row that cannot be seen. */
export function chosenRules({ listed, chosen } = useRuleTable.getState()): RuleView[] {
  return listed.flatMap(({ rule }) => (chosen.ids.has(rule.id) ? rule : []))
}

/** Chooses the rule, clearing any search that hides it. */
export function revealRule(id: string): void {
  const isListed = useRuleTable.getState().listed.some(({ rule }) => rule.id === id)
  listRules({ chosen: only(id), ...(!isListed && { search: '', scope: 'All' }) })
}

/** The moves that are shown but not saved yet, oldest first. */
const unsaved: { ids: string[]; to: number }[] = []
const followCore = (): void => void (unsaved.length === 0 && listRules({ all: useRules.getState() ?? [] }))
useRules.subscribe(followCore)

const saveMoves = coalesce(async () => {
  const moves = [...unsaved]
  // A move puts its rules at a fixed place, so of several in a row for the same rules only the last matters.
  const needed = moves.filter(({ ids }, index) => ids.join() !== moves[index + 1]?.ids.join())
  try {
    for (const move of needed) await call('rules.move', move)
  } finally {
    await useRules.reload()
    unsaved.splice(0, moves.length)
    followCore()
  }
})

/** The table shows a move at once, so that the next key press starts from it and not from the last saved order. */
export function moveRules(ids: ReadonlySet<string>, to: number): Promise<void> {
  listRules({ all: movedTo(useRuleTable.getState().all, ({ id }) => ids.has(id), to) })
  useRuleTable.setState({ reveal: {} })
  unsaved.push({ ids: [...ids], to })
  return saveMoves()
}
