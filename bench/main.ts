import { spawnSync } from 'node:child_process'
import { networkInterfaces } from 'node:os'
import { parseArgs } from 'node:util'
import { inOwnNetwork } from '../e2e/support/own-network'
import { atScale } from './at-scale'
import { timeFeatures } from './features/features'
import { compareOnSeason } from './season/season'
import { sideBySide } from './side-by-side'
import { swarms } from './swarms'

const flag = { type: 'boolean', default: false } as const
const { values: flags } = parseArgs({
  options: {
    scale: flag,
    features: flag,
    feeds: flag,
    swarms: flag,
    season: flag,
    'all-rules': flag,
    seed: { type: 'string', default: '1' },
    'still-clock': flag,
    'watch-folder': flag,
  },
})
if (!/^\d+$/.test(flags.seed)) throw new Error('--seed must be a whole number')

const isCutOff = Object.values(networkInterfaces()).every((addresses) => addresses?.every(({ internal }) => internal))

if (!isCutOff) {
  // In a network of its own, neither client can reach anything but this run's servers.
  const again = inOwnNetwork([process.execPath, ...process.execArgv, ...process.argv.slice(1)])
  process.exitCode = spawnSync('unshare', again, { stdio: 'inherit' }).status ?? 1
} else if (flags.scale) await atScale()
else if (flags.features) await timeFeatures()
else {
  const isAll = !flags.feeds && !flags.swarms && !flags.season
  if (isAll || flags.feeds) await sideBySide(flags['all-rules'] ? 1 : 0.1)
  if (isAll || flags.swarms) await swarms()
  if (isAll || flags.season)
    await compareOnSeason(Number(flags.seed), { stillClock: flags['still-clock'], watchFolder: flags['watch-folder'] })
}
