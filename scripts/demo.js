import { main, run } from './setup/commands.js'
import { appCommand, prepareApp } from './setup/prepare.js'

await main(async () => {
  await prepareApp()
  // Fetches Electron and checks its sandbox before there is anything to clean up.
  appCommand()
  await run(process.execPath, ['--import', 'tsx', 'scripts/demo/main.ts'])
})
