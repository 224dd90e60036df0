import { main, run } from './setup/commands.js'
import { runNodeWithDisplay } from './setup/display.js'
import { prepareTests } from './setup/prepare.js'

await main(async () => {
  await prepareTests()
  await run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run'])
  await runNodeWithDisplay(['node_modules/@playwright/test/cli.js', 'test'])
})
