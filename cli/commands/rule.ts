import type { Command } from 'commander'
import { openWeir } from '../../core/app/weir'
import { mergeIntoNothing } from '../../core/articles/merge'
import { check } from '../../shared/api/contract'
import { accessSchema } from '../../shared/model/feed'
import { type RuleDraft, ruleDraftSchema } from '../../shared/model/rule'
import type { Preview } from '../../shared/model/verdict'
import { summariseRun } from '../../shared/rules/summary'
import { plural } from '../../shared/util/units'
import { findRule } from '../lookup'
import { type Output, table, warn } from '../output'
import { type RuleFlags, ruleChanges, withRuleFlags } from '../rule-flags'
import { action, inSession, openingOf, outputOf, type Session } from '../session'
import { readFeed } from '../standalone'
import { addRuleChanges, confirmIfWide, list, printSaved } from './rule-changes'

async function add(session: Session, name: string, flags: RuleFlags): Promise<void> {
  const rule = check(ruleDraftSchema, { ...(await ruleChanges(session, flags)), name })
  await confirmIfWide(session, rule)
  await printSaved(session, await session.call('rules.add', { rule }))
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
  addRuleChanges(rule)
  withRuleFlags(rule.command('test [rule]'))
    .description('show what a rule would take, and change nothing')
    .option('--file <feedfile>', 'try it on this feed in place of the stored articles')
    .action(test)
  rule.command('run [rule]').description('run the rules over every unread article').action(action(run))
  rule.command('episodes <rule>').description('list what its smart filter remembers').action(action(episodes))
  rule.command('forget <rule> <key>').description('forget one remembered episode').action(action(forget))
}
