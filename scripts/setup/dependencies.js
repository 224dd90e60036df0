import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { projectDir, run } from './commands.js'

/**
 * @param {string} lockfile
 * @returns {Record<string, { version?: string, optional?: boolean }>} by folder; '' is the project itself
 */
function packagesIn(lockfile) {
  return JSON.parse(readFileSync(lockfile, 'utf8')).packages
}

/**
 * Compares the lockfile with npm's own record of what it installed.
 * @param {string} dir
 * @returns {boolean}
 */
function dependenciesAreCurrent(dir) {
  const record = join(dir, 'node_modules', '.package-lock.json')
  if (!existsSync(record)) return false
  const installed = packagesIn(record)
  return Object.entries(packagesIn(join(dir, 'package-lock.json'))).every(([folder, wanted]) => {
    if (folder === '') return true
    const found = installed[folder]
    return found ? found.version === wanted.version && existsSync(join(dir, folder)) : wanted.optional === true
  })
}

/** @returns {Promise<void>} */
export async function ensureDependencies() {
  if (dependenciesAreCurrent(projectDir)) return
  console.error('Installing dependencies…')
  // Nothing needs an install script, and a global install from git would pass its own --global down.
  // On Windows npm is a batch file, which only a shell can start.
  await run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', '--global=false', '--ignore-scripts'], {
    shell: process.platform === 'win32',
  })
}
