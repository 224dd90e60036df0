import { Argument, type Command } from 'commander'
import {
  type ExportKind,
  exportKindSchema,
  type ImportKind,
  type ImportReport,
  importKindSchema,
  reportSections,
} from '../../shared/model/imports'
import { printable, warn } from '../output'
import { action, type Session } from '../session'
import { asPath } from '../values'

function readable(report: ImportReport): string {
  const sections = reportSections(report).map(
    ([heading, lines]) => `${heading}:\n${lines.map((line) => `  ${line}`).join('\n')}`,
  )
  return sections.join('\n') || 'There is nothing in it to import'
}

async function runImport({ call, out }: Session, kind: ImportKind, typed: string, { dryRun = false }): Promise<void> {
  const path = asPath(typed)
  if (out.isInteractive && !dryRun) {
    process.stderr.write(`${printable(readable(await call('imports.run', { kind, path, dryRun: true })))}\n`)
    await out.confirm('Import this?')
  }
  out.print(await call('imports.run', { kind, path, dryRun }), (report) => {
    if (dryRun) return `${readable(report)}\nNothing was saved.`
    return `${out.isInteractive ? '' : `${readable(report)}\n`}Imported. Nothing was downloaded.`
  })
}

async function runExport({ call, out }: Session, kind: ExportKind, file?: string): Promise<void> {
  const made = await call('exports.run', { kind, path: file && asPath(file) })
  if (made.warning) warn(made.warning)
  // Exported rules are JSON already, and must be importable whether or not --json was given.
  if (kind === 'rules' && !file) process.stdout.write(made.text)
  else out.print(made, ({ text }) => (file ? `Saved ${file}` : text.trimEnd()))
}

export function addImportCommands(program: Command): void {
  program
    .command('import')
    .description('bring over feeds and rules; it downloads nothing')
    .addArgument(new Argument('<kind>').choices(importKindSchema.options))
    .argument('<path>', 'a file; for qbittorrent, its profile folder or its exported rules')
    .option('--dry-run', 'report what would change, and save nothing')
    .action(action(runImport))
  program
    .command('export')
    .description('print the feeds or the rules, or save them in a file')
    .addArgument(new Argument('<kind>').choices(exportKindSchema.options))
    .argument('[file]')
    .action(action(runExport))
}
