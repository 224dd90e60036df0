#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { description, version } from '../package.json'
import { InputError, messageOf } from '../shared/util/errors'
import { maskSecrets } from '../shared/util/secrets'
import { addArticleCommands } from './commands/article'
import { addBackupCommands } from './commands/backup'
import { addCertificateCommands } from './commands/certificate'
import { addClientCommands } from './commands/client'
import { addCollectCommand } from './commands/collect'
import { addConfigCommands } from './commands/config'
import { addFeedCommands } from './commands/feed'
import { addFilterCommand } from './commands/filter'
import { addFolderCommands } from './commands/folder'
import { addImportCommands } from './commands/imports'
import { addLibraryCommands } from './commands/library'
import { addNotifyCommands } from './commands/notify'
import { addPipeCommands } from './commands/pipe'
import { addRecordCommands } from './commands/records'
import { addRuleCommands } from './commands/rule'
import { addScrapeCommand } from './commands/scrape'
import { addSearchCommand } from './commands/search'
import { addServeCommand } from './commands/serve'
import { addShowCommands } from './commands/show'
import { addStatusCommand } from './commands/status'
import { addTransferCommands } from './commands/transfer'
import { addUndoCommand } from './commands/undo'
import { addWebCommands } from './commands/web'
import { EXIT, warn } from './output'

const program = new Command('weir')
  .description(description)
  .version(version)
  .option('--config-dir <dir>', 'the config folder (or set WEIR_CONFIG_DIR)')
  .option('--json', 'print one JSON value and nothing else')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride()

addFeedCommands(program)
addFolderCommands(program)
addArticleCommands(program)
addSearchCommand(program)
addRuleCommands(program)
addShowCommands(program)
addLibraryCommands(program)
addTransferCommands(program)
addClientCommands(program)
addCertificateCommands(program)
addBackupCommands(program)
addNotifyCommands(program)
addStatusCommand(program)
addUndoCommand(program)
addRecordCommands(program)
addConfigCommands(program)
addImportCommands(program)
addFilterCommand(program)
addPipeCommands(program)
addScrapeCommand(program)
addCollectCommand(program)
addServeCommand(program)
addWebCommands(program)

// A reader that has seen enough, like `head`, closes the pipe.
process.stdout.on('error', () => {})

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage
  else {
    warn(maskSecrets(messageOf(error)))
    process.exitCode = error instanceof InputError ? EXIT.usage : EXIT.failed
  }
}
