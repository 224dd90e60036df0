import { main, run } from './setup/commands.js'
import { runNodeWithDisplay } from './setup/display.js'
import { prepareTests } from './setup/prepare.js'

await main(async () => {
  await prepareTests()
  const vitest = ['node_modules/vitest/vitest.mjs', 'run']
  if (process.argv.includes('--soak'))
    return run(process.execPath, [...vitest, 'e2e/soak'], { env: { ...process.env, WEIR_SOAK: 'full' } })
  await run(process.execPath, vitest)
  await runNodeWithDisplay(['node_modules/@playwright/test/cli.js', 'test'])
})
