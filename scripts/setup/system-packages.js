import { execFileSync, spawnSync } from 'node:child_process'
import { isOnPath, isRoot, run, SetupError } from './commands.js'

/** What Electron links against on Linux. GTK brings a font with it. */
export const APP_PACKAGES = process.platform === 'linux' ? ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1'] : []

export const TEST_PACKAGES = [
  ...APP_PACKAGES,
  ...(process.platform === 'linux'
    ? ['xvfb', 'xauth', 'xdotool', 'iproute2', 'nftables', 'microsocks', 'procps', 'util-linux']
    : []),
  'python3-libtorrent',
  'python3-feedparser',
  'qbittorrent-nox',
  'transmission-daemon',
  'chromium',
  'nginx-light',
  'openssl',
  'xsltproc',
  'fonts-inter',
  'fonts-noto-cjk',
]

/** @returns {Set<string>} the installed packages, and the names they stand in for */
function installedPackages() {
  const fields = ['db:Status-Status', 'Package', 'Provides'].map((field) => `\${${field}}`)
  const lines = execFileSync('dpkg-query', ['-W', '-f', `${fields.join(',')}\n`], {
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
  }).split('\n')
  return new Set(
    lines
      .filter((line) => line.startsWith('installed,'))
      .flatMap((line) => line.split(',').slice(1))
      .map((name) => name.replace(/\(.*\)/, '').trim()),
  )
}

/**
 * Debian 13 and Ubuntu 24.04 renamed some libraries, and apt will not always take the old name.
 * @param {string} name
 * @returns {string}
 */
function nameInArchive(name) {
  return name.startsWith('lib') && spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name
}

/**
 * @param {string[]} packages Debian's names
 * @returns {Promise<void>}
 */
export async function ensureSystemPackages(packages) {
  if (packages.length === 0) return
  if (!isOnPath('dpkg-query') || !isOnPath('apt-get')) {
    console.error(`This needs your system's equivalents of these Debian packages: ${packages.join(', ')}.`)
    return
  }
  const installed = installedPackages()
  const missing = packages.filter((name) => !installed.has(name))
  if (missing.length === 0) return

  const install = () => ['install', '-y', '--no-install-recommends', ...missing.map(nameInArchive)]
  if (!isRoot) {
    throw new SetupError(
      `Some system packages are missing. Install them, then try again:\n\n  sudo apt-get ${install().join(' ')}\n`,
    )
  }
  console.error(`Installing ${missing.join(', ')}…`)
  // One unreachable source fails the update, though the others may have all that is needed.
  spawnSync('apt-get', ['update'], { stdio: 'inherit' })
  await run('apt-get', install(), { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
}
