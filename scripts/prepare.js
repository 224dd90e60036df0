// npm runs this after an install, before a pack, and in its own clone when installing from git.
import { main } from './setup/commands.js'
import { build } from './setup/prepare.js'

await main(build)
