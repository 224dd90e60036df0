import { spawnSync } from 'node:child_process'
import { networkInterfaces } from 'node:os'
import { inOwnNetwork } from '../e2e/support/own-network'
import { atScale } from './at-scale'
import { sideBySide } from './side-by-side'
import { swarms } from './swarms'

const isCutOff = Object.values(networkInterfaces()).every((addresses) => addresses?.every(({ internal }) => internal))

if (!isCutOff) {
  // In a network of its own, neither client can reach anything but this run's servers.
  const again = inOwnNetwork([process.execPath, ...process.execArgv, ...process.argv.slice(1)])
  process.exitCode = spawnSync('unshare', again, { stdio: 'inherit' }).status ?? 1
} else if (process.argv.includes('--scale')) await atScale()
else {
  if (!process.argv.includes('--swarms')) await sideBySide(process.argv.includes('--all-rules') ? 1 : 0.1)
  await swarms()
}
