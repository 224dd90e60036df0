import type { Command } from 'commander'
import type { RuleDraft, RuleView } from '../../shared/model/rule'
import { takesEverything } from '../../shared/rules/compile'
import { summariseCaught, summariseRule } from '../../shared/rules/summary'
import { InputError } from '../../shared/util/errors'
import { plural } from '../../shared/util/units'
import { findRules } from '../lookup'
import { table, when } from '../output'
import { type RuleFlags, ruleChanges, withRuleFlags } from '../rule-flags'
import { action, type Session } from '../session'

export async function confirmIfWide({ out }: Session, rule: RuleDraft): Promise<void> {
  if (rule.enabled && takesEverything(rule)) await out.confirm('This rule takes every article in its feeds. Save it?')
}

export async function printSaved({ call, out }: Session, rule: RuleView): Promise<void> {
  const { autoDownload } = await call('settings.get', {})
  const hint = autoDownload ? '' : '\nAuto-download is off. Turn it on with: weir config set autoDownload true'
  out.print(rule, ({ name }) => `Saved ${name}: ${summariseRule(rule)}${hint}`)
}

export async function list({ call, out }: Session): Promise<void> {
  out.print(await call('rules.list', {}), (rules) => {
    const lastOf = ({ lastMatch }: RuleView): string => (lastMatch ? `${when(lastMatch.time)} ${lastMatch.title}` : '')
    const rows = rules.map((rule) => [
      rule.id,
      rule.name,
      rule.problem ?? (rule.enabled ? 'on' : 'off'),
      summariseRule(rule),
      lastOf(rule),
    ])
    return table(
      ['ID', 'NAME', 'STATE', 'WANTS', 'LAST MATCH'],
      rows,
      'No rules yet. Add one with: weir rule add NAME --must-contain WORDS',
    )
  })
}

/** One named rule prints as an object, and several as a list. */
function printEach({ out }: Session, typed: string[], rules: RuleView[], line: (rule: RuleView) => string): void {
  out.print(typed.length === 1 ? rules[0] : rules, () => rules.map(line).join('\n'))
}

async function edit(session: Session, typed: string[], flags: RuleFlags & { dryRun?: boolean }): Promise<void> {
  const { call, out } = session
  const [before, changes] = [await findRules(session, typed), await ruleChanges(session, flags)]
  const ids = before.map(({ id }) => id)
  if (flags.dryRun) return out.print(await call('rules.countCaught', { ids, changes }), summariseCaught)
  const edited = before.map((rule) => ({ ...rule, ...changes }))
  if (typed.length === 1) {
    await confirmIfWide(session, edited[0] as RuleView)
    return printSaved(session, await call('rules.edit', { id: ids[0] as string, changes }))
  }
  const wide = edited.filter((rule) => rule.enabled && takesEverything(rule))
  if (wide.length > 0)
    await out.confirm(`Every article in its feeds is taken by ${wide.map(({ name }) => name).join(', ')}. Save?`)
  const caught = await call('rules.countCaught', { ids, changes })
  const saved = await call('rules.editMany', { ids, changes })
  out.print(saved, () => `Saved ${plural(saved.length, 'rule')}. ${summariseCaught(caught)}`)
}

async function remove(session: Session, typed: string[]): Promise<void> {
  const rules = await findRules(session, typed)
  await session.call('rules.remove', { ids: rules.map(({ id }) => id) })
  printEach(session, typed, rules, ({ name }) => `Removed ${name}`)
}

async function duplicate(session: Session, typed: string[]): Promise<void> {
  const copies: RuleView[] = []
  for (const { id } of await findRules(session, typed)) copies.push(await session.call('rules.duplicate', { id }))
  printEach(session, typed, copies, ({ name }) => `Made ${name}, switched off`)
}

async function move(session: Session, words: string[]): Promise<void> {
  const [typed, position = ''] = [words.slice(0, -1), words.at(-1)]
  if (typed.length === 0 || !/^\d+$/.test(position))
    throw new InputError('Name some rules, and then a position from 1: weir rule move RULE… POSITION')
  const ids = (await findRules(session, typed)).map(({ id }) => id)
  await session.call('rules.move', { ids, to: Math.max(Number(position) - 1, 0) })
  await list(session)
}

export function addRuleChanges(rule: Command): void {
  withRuleFlags(rule.command('edit <rules...>'))
    .description('change some rules: all of them, or none')
    .option('--name <name>', 'a new name, for one rule')
    .option('--dry-run', 'count what they would then catch, and change nothing')
    .action(action(edit))
  rule.command('remove <rules...>').description('remove some rules').action(action(remove))
  rule.command('duplicate <rules...>').description('copy some rules').action(action(duplicate))
  rule
    .command('move <rules-and-position...>')
    .usage('<rules...> <position>')
    .description('put some rules together at a position, from 1')
    .action(action(move))
}
