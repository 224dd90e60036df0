import type { Command } from 'commander'
import { table, when } from '../output'
import { action, type Session } from '../session'

async function undo({ call, out }: Session, id: string | undefined, { list }: { list?: boolean }): Promise<void> {
  if (!list) return out.print(await call('undo.run', { id }), ({ label }) => `Undone: ${label}`)
  out.print(await call('undo.list', {}), (all) =>
    table(
      ['ID', 'WHEN', 'CHANGE'],
      all.map((one) => [one.id, when(one.time), one.label]),
      'There is nothing to undo',
    ),
  )
}

export function addUndoCommand(program: Command): void {
  program
    .command('undo [id]')
    .description('undo the last removal of feeds, rules or a folder, or marking of many read, within an hour')
    .option('--list', 'list what can be undone, newest first')
    .action(action(undo))
}
