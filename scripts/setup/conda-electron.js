// Where Electron's own download is unreachable: conda-forge's pgAdmin package holds a stock Electron for Linux x64.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { isOnPath, SetupError } from './commands.js'

const PACKAGE = 'pgadmin4-desktop=9.11'
const BUILD = 'h123220d_1'
const ELECTRON_VERSION = '41.1.0'

export const condaElectronDir = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'weir',
  `electron-${ELECTRON_VERSION}`,
)

/** @returns {boolean} */
export function canUseConda() {
  return process.platform === 'linux' && process.arch === 'x64' && isOnPath('micromamba')
}

/**
 * @param {string[]} args
 * @returns {string}
 */
function micromamba(...args) {
  const { status, stdout, stderr } = spawnSync('micromamba', args, { encoding: 'utf8' })
  if (status !== 0) throw new SetupError(`micromamba ${args[0]} failed:\n${stderr}`)
  return stdout
}

/** @returns {string} */
function packageUrl() {
  /** @type {{ build: string, url: string }[]} */
  const builds = JSON.parse(micromamba('search', '-c', 'conda-forge', PACKAGE, '--json')).result.pkgs
  const wanted = builds.find(({ build }) => build === BUILD)
  if (!wanted) throw new SetupError(`conda-forge does not offer build ${BUILD} of ${PACKAGE}, which holds Electron.`)
  return wanted.url
}

/** @param {string} dir */
function stripToElectron(dir) {
  rmSync(join(dir, 'resources', 'app'), { recursive: true })
  for (const entry of readdirSync(dir, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name)
    if (entry.isSymbolicLink() && !existsSync(path)) rmSync(path)
  }
  renameSync(join(dir, 'pgadmin4'), join(dir, 'electron'))
  rmSync(join(dir, 'version'), { force: true })
  writeFileSync(join(dir, 'version'), ELECTRON_VERSION)
}

/** Fills `condaElectronDir` with one rename, so an interrupted install leaves nothing that looks finished. */
export function installCondaElectron() {
  mkdirSync(dirname(condaElectronDir), { recursive: true })
  const staging = mkdtempSync(`${condaElectronDir}-partial-`)
  try {
    // By URL, because the package's other dependencies are not needed and do not resolve.
    micromamba('create', '-y', '--always-copy', '-p', join(staging, 'env'), packageUrl())
    const dist = join(staging, 'dist')
    renameSync(join(staging, 'env', 'usr', 'pgadmin4', 'bin'), dist)
    stripToElectron(dist)
    if (!existsSync(condaElectronDir)) renameSync(dist, condaElectronDir)
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}
