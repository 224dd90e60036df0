import { basename } from 'node:path'
import type { Command } from 'commander'
import { describeSifter } from '../../shared/model/filter-words'
import { BUILT_IN_FILTERS, type PipeFilter, writeFilter } from '../../shared/model/pipe-filter'
import { InputError, WeirError } from '../../shared/util/errors'
import { findFeed } from '../lookup'
import { EXIT, table, warn } from '../output'
import { filterFrom } from '../pipe-flags'
import { action, type Session } from '../session'
import { repeated } from '../values'

interface Place {
  feed?: string
  all?: true
  output?: true
}

const numbered = (filters: PipeFilter[]): string =>
  filters
    .map((filter, at) => [`${at + 1}  ${writeFilter(filter)}`, describeSifter(filter)].filter(Boolean).join('\n   '))
    .join('\n') || 'No filters'

async function change(session: Session, place: Place, rewrite: (filters: PipeFilter[]) => PipeFilter[]): Promise<void> {
  const { call, out } = session
  if (Boolean(place.feed) === Boolean(place.all) || (place.all && place.output))
    throw new InputError('Give --all, or --feed FEED with or without --output')
  if (!place.feed) {
    const pipeFilters = rewrite((await call('settings.get', {})).pipeFilters)
    return out.print((await call('settings.set', { changes: { pipeFilters } })).pipeFilters, numbered)
  }
  const { id } = await findFeed(session, place.feed)
  const { pipes } = await call('feeds.draft', { id })
  const list = place.output ? 'output' : 'filters'
  const filters = rewrite(pipes[list])
  const { name, error } = await call('feeds.edit', { id, changes: { pipes: { ...pipes, [list]: filters } } })
  if (error) warn(`${name}: ${error}`)
  out.print(filters, numbered)
}

function add(session: Session, written: string, flags: Place & { param?: string[] }): Promise<void> {
  return change(session, flags, (filters) => [...filters, filterFrom(written, flags.param)])
}

function remove(session: Session, typed: string, place: Place): Promise<void> {
  return change(session, place, (filters) => {
    const found = filters.filter(({ program }, at) => [String(at + 1), program, basename(program)].includes(typed))
    if (found.length !== 1) throw new WeirError(`Give the number of one of these:\n${numbered(filters)}`)
    return filters.filter((filter) => filter !== found[0])
  })
}

async function list(session: Session, typed?: string): Promise<void> {
  const { call, out } = session
  const chosen = typed ? [await findFeed(session, typed)] : await call('feeds.list', {})
  const rowsOf = (
    feed: string | null,
    on: string,
    filters: PipeFilter[],
  ): (PipeFilter & { feed: string | null; on: string; number: number })[] =>
    filters.map((filter, at) => ({ feed, on, number: at + 1, ...filter }))
  const rows = rowsOf(null, 'entries', (await call('settings.get', {})).pipeFilters)
  for (const { id, name } of chosen) {
    const { pipes } = await call('feeds.draft', { id })
    rows.push(...rowsOf(name, 'entries', pipes.filters), ...rowsOf(name, 'output', pipes.output))
  }
  const cells = rows.map((row) => [row.feed ?? '(all)', row.on, row.number, writeFilter(row), describeSifter(row)])
  out.print(rows, () =>
    table(['FEED', 'ON', 'NO.', 'FILTER', 'IN WORDS'], cells, 'No filters. "weir pipe add --help" says how.'),
  )
}

async function tryOut(session: Session, typed: string, written: string[], { entry = '1' }): Promise<void> {
  const { id } = await findFeed(session, typed)
  const draft = await session.call('feeds.draft', { id })
  const filters = written.length > 0 ? written.map((one) => filterFrom(one)) : draft.pipes.filters
  const feed = { ...draft, pipes: { ...draft.pipes, filters } }
  const trial = await session.call('pipes.try', {
    id,
    feed,
    entry: /^[1-9]\d*$/.test(entry) ? Number(entry) - 1 : entry,
  })
  for (const message of trial.stderr) warn(message)
  session.out.print(trial, ({ index, total, title, before, after, reason }) =>
    [`Entry ${index + 1} of ${total}: ${title}`, `Before:\n${before}`, after && `After:\n${after.trim()}`, reason]
      .filter(Boolean)
      .join('\n\n'),
  )
  if (trial.outcome === 'waits') process.exitCode = EXIT.failed
}

async function output(session: Session, typed: string): Promise<void> {
  const made = await session.call('pipes.output', { id: (await findFeed(session, typed)).id })
  session.out.print(made, ({ document }) => document.trimEnd())
}

function withPlace(command: Command): Command {
  return command
    .option('--feed <feed>', 'on this feed’s entries')
    .option('--all', 'on the entries of all feeds, before their own filters')
    .option('--output', 'with --feed: on the whole document that Weir publishes')
}

export function addPipeCommands(program: Command): void {
  const pipe = program.command('pipe').description('put entries through programs that sift or rewrite them')
  pipe.command('list [feed]').description('list the filters, in the order they run').action(action(list))
  withPlace(pipe.command('add <filter>'))
    .description('add a filter at the end: PROGRAM, "PROGRAM?name=value&…", or for output "PROGRAM>FILE"')
    .option('--param <name=value>', 'a parameter that needs no encoding; repeat it for more', repeated)
    .addHelpText('after', `\n${table(['BUILT IN', ''], Object.entries(BUILT_IN_FILTERS), '')}`)
    .action(action(add))
  withPlace(pipe.command('remove <number|name>')).description('remove a filter').action(action(remove))
  pipe
    .command('try <feed> [filters...]')
    .description('show an entry before and after its filters, or these instead; nothing is stored')
    .option('--entry <number|words>', 'which entry, by its place or its title')
    .action(action(tryOut))
  pipe
    .command('output <feed>')
    .description('print a published feed after its output filters, and write their files')
    .action(action(output))
}
