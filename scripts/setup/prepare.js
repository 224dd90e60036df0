import { projectDir, run } from './commands.js'
import { condaElectronDir } from './conda-electron.js'
import { ensureDependencies } from './dependencies.js'
import { requireDisplay } from './display.js'
import { ensureElectron } from './electron.js'
import { sandboxFlags } from './sandbox.js'
import { APP_PACKAGES, ensureSystemPackages, TEST_PACKAGES } from './system-packages.js'

/** @returns {Promise<void>} */
export async function build() {
  await ensureDependencies()
  await run(process.execPath, ['scripts/build.js'])
}

/**
 * How to start the built app.
 * @returns {{ executablePath: string, args: string[], env: Record<string, string> }}
 */
export function appCommand() {
  const { executablePath, distDir } = ensureElectron()
  // Terminals inside Electron-based editors can set this, and it would turn the app into plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = /** @type {Record<string, string>} */ (process.env)
  // conda-forge's build lacks Electron's own graphics libraries.
  const graphicsFlags = distDir === condaElectronDir ? ['--disable-gpu'] : []
  return { executablePath, args: [...sandboxFlags(distDir), ...graphicsFlags, projectDir], env }
}

/** @returns {Promise<void>} */
export async function prepareApp() {
  // Built first, so that the command offered where there is no display exists.
  await build()
  requireDisplay()
  await ensureSystemPackages(APP_PACKAGES)
}

/** @returns {Promise<void>} */
export async function prepareTests() {
  await ensureSystemPackages(TEST_PACKAGES)
  await build()
  // Fetches Electron and checks its sandbox now, not within the first test's time limit.
  appCommand()
}
