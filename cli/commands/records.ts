import type { Command } from 'commander'
import { isDownloaded, type TakeView } from '../../shared/model/take'
import { describeTake, takeLabel } from '../../shared/model/take-words'
import { pickOne } from '../lookup'
import { EXIT, table, when } from '../output'
import { action, type Session } from '../session'
import { asCount } from '../values'

/** Prints takes that the user has just asked for, and fails if any was not added. */
export function printTakes({ out }: Session, takes: TakeView[]): void {
  out.print(takes, () => takes.map((take) => `${take.title}: ${describeTake(take)}`).join('\n'))
  if (!takes.every(isDownloaded)) process.exitCode = EXIT.failed
}

async function history({ call, out }: Session, flags: { filter?: string; limit?: number }): Promise<void> {
  out.print((await call('history.page', flags)).rows, (takes) => {
    const rows = takes.map((take) => [
      take.id,
      when(take.time),
      takeLabel(take),
      take.rule ?? '(you)',
      take.feed,
      take.title,
      take.reason,
    ])
    return table(['ID', 'TIME', 'STATUS', 'RULE', 'FEED', 'TITLE', 'REASON'], rows, 'Nothing has been taken yet')
  })
}

async function again(session: Session, typed: string): Promise<void> {
  const { rows } = await session.call('history.page', {})
  const { id } = pickOne('history entry', typed, rows, { id: ({ id }) => id, name: ({ title }) => title })
  printTakes(session, [await session.call('history.again', { id })])
}

async function log({ call, out }: Session, { limit }: { limit?: number }): Promise<void> {
  out.print(await call('log.list', { limit }), (entries) =>
    table(
      ['TIME', 'LEVEL', 'MESSAGE'],
      entries.map(({ time, level, message }) => [when(time), level, message]),
      'The log is empty',
    ),
  )
}

export function addRecordCommands(program: Command): void {
  program
    .command('history')
    .description('what was taken and what became of it, newest first')
    .option('--filter <words>', 'only entries with these words')
    .option('--limit <count>', 'at most this many', asCount)
    .action(action(history))
    .command('again <id>')
    .alias('retry')
    .description('retry a failed take, or download one again')
    .action(action(again))
  program
    .command('log')
    .description('the Event Log, oldest first')
    .option('--limit <count>', 'only the last few', asCount)
    .action(action(log))
}
