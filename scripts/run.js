// Runs a benchmark or a screenshot script with everything the tests have.
import { resolve } from 'node:path'
import { main, SetupError } from './setup/commands.js'
import { runNodeWithDisplay } from './setup/display.js'
import { prepareTests } from './setup/prepare.js'

await main(async () => {
  const [file, ...args] = process.argv.slice(2)
  if (!file) throw new SetupError('Usage: node scripts/run.js FILE.ts [arguments]', 2)
  await prepareTests()
  await runNodeWithDisplay(['--import', 'tsx', resolve(file), ...args])
})
