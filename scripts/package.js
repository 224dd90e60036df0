// Builds the unpacked app from the Electron that is already here, so it downloads nothing. Arguments are passed on.
import { main, run } from './setup/commands.js'
import { ensureElectron } from './setup/electron.js'
import { build } from './setup/prepare.js'

await main(async () => {
  await build()
  const { distDir, version } = ensureElectron()
  const electron = [`-c.electronDist=${distDir}`, `-c.electronVersion=${version}`]
  await run(process.execPath, ['node_modules/electron-builder/cli.js', '--dir', ...electron, ...process.argv.slice(2)])
})
