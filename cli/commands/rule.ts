import type { Command } from 'commander'
import { openWeir } from '../../core/app/weir'
import { mergeIntoNothing } from '../../core/articles/merge'
import { check } from '../../shared/api/contract'
import { accessSchema } from '../../shared/model/feed'
import { type RuleDraft, type RuleView, ruleDraftSchema } from '../../shared/model/rule'
import type { Preview } from '../../shared/model/verdict'
import { takesEverything } from '../../shared/rules/compile'
import { summariseRule, summariseRun } from '../../shared/rules/summary'
import { plural } from '../../shared/util/units'
import { findRule } from '../lookup'
import { type Output, table, warn, when } from '../output'
import { type RuleFlags, ruleChanges, withRuleFlags } from '../rule-flags'
import { action, inSession, openingOf, outputOf, type Session } from '../session'
import { readFeed } from '../standalone'
import { asCount } from '../values'

async function confirmIfWide({ out }: Session, rule: RuleDraft): Promise<void> {
  if (rule.enabled && takesEverything(rule)) await out.confirm('This rule takes every article in its feeds. Save it?')
}

async function printSaved({ call, out }: Session, rule: RuleView): Promise<void> {
  const { autoDownload } = await call('settings.get', {})
  const hint = autoDownload ? '' : '\nAuto-download is off. Turn it on with: weir config set autoDownload true'
  out.print(rule, ({ name }) => `Saved ${name}: ${summariseRule(rule)}${hint}`)
}

async function add(session: Session, name: string, flags: RuleFlags): Promise<void> {
  const rule = check(ruleDraftSchema, { ...(await ruleChanges(session, flags)), name })
  await confirmIfWide(session, rule)
  await printSaved(session, await session.call('rules.add', { rule }))
}

async function edit(session: Session, typed: string, flags: RuleFlags): Promise<void> {
  const [before, changes] = [await findRule(session, typed), await ruleChanges(session, flags)]
  await confirmIfWide(session, { ...before, ...changes })
  await printSaved(session, await session.call('rules.edit', { id: before.id, changes }))
}

async function list({ call, out }: Session): Promise<void> {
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

async function draftOf(
  session: Pick<Session, 'call'>,
  typed: string | undefined,
  flags: RuleFlags,
): Promise<{ id?: string; rule: RuleDraft }> {
  const saved = typed === undefined ? undefined : await findRule(session, typed)
  return { id: saved?.id, rule: check(ruleDraftSchema, { ...saved, ...(await ruleChanges(session, flags)) }) }
}

function printPreview(out: Output, { rows, nearMisses, searched, wouldAdd, warnings }: Preview): void {
  for (const warning of warnings) warn(warning)
  const listed = rows.map(({ title, take, reason, reasonCode, outcome, articleId, unchecked = [] }) => ({
    title,
    take,
    reason,
    reasonCode,
    outcome,
    articleId,
    unchecked,
  }))
  out.print(listed, () => {
    const lines = [...rows, ...nearMisses].map((row) => [
      row.take ? 'yes' : row.outcome === 'miss' ? 'near miss' : 'no',
      row.title,
      row.reason,
    ])
    const summary = `${plural(rows.length, 'match', 'matches')} in ${plural(searched, 'article')}; would add ${wouldAdd?.count} now`
    return `${table(['TAKE', 'TITLE', 'WHY'], lines, '')}\n${summary}`.trim()
  })
}

async function test(this: Command, typed: string | undefined, flags: RuleFlags & { file?: string }): Promise<void> {
  if (flags.file === undefined) {
    return inSession(this, async (session) =>
      printPreview(session.out, await session.call('rules.preview', await draftOf(session, typed, flags))),
    )
  }
  const weir = await openWeir({ ...openingOf(this), readOnly: true })
  try {
    const { id, rule } = await draftOf(weir, typed, flags)
    const instead = mergeIntoNothing((await readFeed(flags.file, accessSchema.parse({}))).items)
    printPreview(outputOf(this), await weir.services.previewer.preview(rule, { id, instead }))
  } finally {
    await weir.close()
  }
}

async function run(session: Session, typed?: string): Promise<void> {
  const id = typed === undefined ? undefined : (await findRule(session, typed)).id
  session.out.progress('Running the rules…')
  session.out.print(await session.call('rules.run', { id }), summariseRun)
}

async function remove(session: Session, typed: string): Promise<void> {
  const rule = await findRule(session, typed)
  await session.call('rules.remove', { id: rule.id })
  session.out.print(rule, ({ name }) => `Removed ${name}`)
}

async function duplicate(session: Session, typed: string): Promise<void> {
  const { id } = await findRule(session, typed)
  session.out.print(await session.call('rules.duplicate', { id }), ({ name }) => `Made ${name}, switched off`)
}

async function move(session: Session, typed: string, position: number): Promise<void> {
  await session.call('rules.move', { id: (await findRule(session, typed)).id, to: Math.max(position - 1, 0) })
  await list(session)
}

async function episodes(session: Session, typed: string): Promise<void> {
  const { id } = await findRule(session, typed)
  session.out.print(await session.call('rules.episodes', { id }), (all) =>
    table(
      ['KEY', 'EPISODE'],
      all.map(({ key, label }) => [key, label]),
      'It remembers nothing yet',
    ),
  )
}

async function forget(session: Session, typed: string, key: string): Promise<void> {
  await session.call('rules.forget', { id: (await findRule(session, typed)).id, key })
  await episodes(session, typed)
}

export function addRuleCommands(program: Command): void {
  const rule = program.command('rule').description('write, test and run download rules')
  withRuleFlags(rule.command('add <name>')).description('add a rule after the others').action(action(add))
  rule.command('list').description('list the rules in order').action(action(list))
  withRuleFlags(rule.command('edit <rule>'))
    .description('change a rule')
    .option('--name <name>', 'a new name')
    .action(action(edit))
  rule.command('remove <rule>').description('remove a rule').action(action(remove))
  rule.command('duplicate <rule>').description('copy a rule').action(action(duplicate))
  rule
    .command('move')
    .description('put a rule at a position, from 1')
    .argument('<rule>')
    .argument('<position>', '', asCount)
    .action(action(move))
  withRuleFlags(rule.command('test [rule]'))
    .description('show what a rule would take, and change nothing')
    .option('--file <feedfile>', 'try it on this feed in place of the stored articles')
    .action(test)
  rule.command('run [rule]').description('run the rules over every unread article').action(action(run))
  rule.command('episodes <rule>').description('list what its smart filter remembers').action(action(episodes))
  rule.command('forget <rule> <key>').description('forget one remembered episode').action(action(forget))
}
