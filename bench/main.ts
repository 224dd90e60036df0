import { spawnSync } from 'node:child_process'
import { networkInterfaces } from 'node:os'
import { isRoot } from '../scripts/setup/commands'
import { atScale } from './at-scale'
import { sideBySide } from './side-by-side'

const isCutOff = Object.values(networkInterfaces()).every((addresses) => addresses?.every(({ internal }) => internal))

if (!isCutOff) {
  // In a network of its own, neither client can reach anything but this run's servers.
  const again = [
    'sh',
    '-c',
    'PATH="$PATH:/usr/sbin" ip link set lo up && exec "$@"',
    'sh',
    process.execPath,
    ...process.execArgv,
    ...process.argv.slice(1),
  ]
  process.exitCode = spawnSync('unshare', [isRoot ? '-n' : '-rn', ...again], { stdio: 'inherit' }).status ?? 1
} else if (process.argv.includes('--scale')) await atScale()
else await sideBySide(process.argv.includes('--all-rules') ? 1 : 0.1)
