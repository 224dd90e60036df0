import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { isRoot } from '../scripts/setup/commands'

const LOOKS_PUBLIC = '11.0.0.1'

test('a public feed’s torrent uses its tracker and web seed, which cannot redirect to loopback', async () => {
  const setUp = `PATH="$PATH:/usr/sbin"; ip link set lo up && ip address add ${LOOKS_PUBLIC}/32 dev lo && exec "$@"`
  const scene = [process.execPath, '--import', 'tsx', join(import.meta.dirname, 'support', 'public-scene.ts')]
  const { stdout } = await promisify(execFile)(
    'unshare',
    [isRoot ? '-n' : '-rn', 'sh', '-c', setUp, 'sh', ...scene, LOOKS_PUBLIC],
    { env: { ...process.env, no_proxy: '*', npm_config_no_proxy: '*' } },
  )
  expect(JSON.parse(stdout)).toEqual({ isWhole: true, askedAtHome: [] })
})
