// npm runs this after an install, before a pack, and in its own clone when installing from git.
import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { main, projectDir } from './setup/commands.js'
import { build } from './setup/prepare.js'

/**
 * Installing globally from git, npm links its throwaway clone where the package should go, unpacks the package through
 * that link, and deletes the clone. Putting the folder back leaves it somewhere to unpack.
 * @returns {void}
 */
function undoLinkToClone() {
  const {
    npm_config_global: isGlobal,
    npm_config_global_prefix: prefix = '',
    _PACOTE_NO_PREPARE_: isNested,
  } = process.env
  if (isGlobal !== 'true' || isNested || !basename(projectDir).startsWith('git-clone')) return
  const target = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'weir')
  if (!existsSync(target) || realpathSync(target) !== realpathSync(projectDir)) return
  rmSync(target)
  mkdirSync(target)
}

await main(async () => {
  await build()
  undoLinkToClone()
})
