import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { isRoot, SetupError } from './commands.js'

const SETUID = 0o4000

/**
 * Chromium will not run its sandbox as root. Everyone else keeps it, which on Linux takes either user namespaces or a
 * setuid helper, and a downloaded helper is not setuid.
 * @param {string} distDir
 * @returns {string[]} flags for Electron
 */
export function sandboxFlags(distDir) {
  if (isRoot) return ['--no-sandbox']
  if (process.platform !== 'linux') return []
  const helper = join(distDir, 'chrome-sandbox')
  const stats = statSync(helper, { throwIfNoEntry: false })
  if (stats?.uid === 0 && stats.mode & SETUID) return []
  if (!spawnSync('unshare', ['--user', '--map-root-user', 'true']).status) return []

  const quoted = `'${helper.replaceAll("'", `'\\''`)}'`
  throw new SetupError(
    "This system restricts user namespaces, so Electron's sandbox needs its helper to be owned by root. " +
      `Run this, then try again:\n\n  sudo chown root:root ${quoted} && sudo chmod 4755 ${quoted}\n`,
  )
}
