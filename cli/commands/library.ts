import type { Command } from 'commander'
import type { LibraryEntry } from '../../shared/model/library'
import { table } from '../output'
import { action, type Session } from '../session'

function listing(entries: LibraryEntry[], ifEmpty: string): string {
  const rows = entries.map(({ state, title, file, path, reason }) => [state, file ?? title, path ?? reason])
  return table(['STATE', 'FILE', 'WHERE, OR WHY NOT'], rows, ifEmpty)
}

async function list({ call, out }: Session, { unplaced }: { unplaced?: true }): Promise<void> {
  await call('library.settled', {})
  const entries = await call('library.list', { unplacedOnly: unplaced })
  out.print(entries, () => listing(entries, unplaced ? 'Nothing is left out' : 'Nothing has been put into a library'))
}

async function retry(session: Session): Promise<void> {
  await session.call('library.retry', {})
  await list(session, { unplaced: true })
}

async function rescan({ call, out }: Session): Promise<void> {
  await call('library.rescan', {})
  out.print({ ok: true }, () => 'The media server is rescanning')
}

export function addLibraryCommands(program: Command): void {
  const library = program.command('library').description('see what was put into the library, and what was not')
  library
    .command('list')
    .description('list the files, newest first')
    .option('--unplaced', 'only what was left out, with the reason')
    .action(action(list))
  library.command('retry').description('try again what waits or was left out').action(action(retry))
  library.command('rescan').description('tell Jellyfin or Plex to rescan now').action(action(rescan))
}
