import type { Command } from 'commander'
import { describeRestore } from '../../shared/model/backup'
import { formatSize } from '../../shared/util/units'
import { printable, table } from '../output'
import { action, type Session } from '../session'
import { asPath } from '../values'

async function backUp({ call, out }: Session, file?: string): Promise<void> {
  if (file === undefined)
    return out.print(await call('backups.list', {}), (files) => {
      const rows = files.map(({ createdAt, size, path }) => [createdAt, formatSize(size), path])
      return table(['MADE', 'SIZE', 'FILE'], rows, 'Weir has made no snapshot yet. Name a file to save a backup now.')
    })
  const saved = await call('backups.save', { path: asPath(file) })
  out.print(saved, ({ path, size }) => `Saved ${path} (${formatSize(size)}). It holds your logins, so keep it private.`)
}

async function restore({ call, out }: Session, file: string, { dryRun = false }): Promise<void> {
  const path = asPath(file)
  if (out.isInteractive && !dryRun) {
    const report = await call('backups.restore', { path, dryRun: true })
    process.stderr.write(`${printable(describeRestore(report).join('\n'))}\n`)
    await out.confirm('Restore it?')
  }
  out.print(await call('backups.restore', { path, dryRun }), (report) =>
    [
      ...describeRestore(report).slice(out.isInteractive && !dryRun ? -1 : 0),
      dryRun ? 'Nothing was changed.' : 'Restored.',
    ].join('\n'),
  )
}

export function addBackupCommands(program: Command): void {
  program
    .command('backup [file]')
    .description('save everything but downloads and caches in one file; without one, list the daily snapshots')
    .action(action(backUp))
  program
    .command('restore <file>')
    .description('bring back a backup, after saving the present state; nothing is taken again')
    .option('--dry-run', 'report what would change, and change nothing')
    .action(action(restore))
}
