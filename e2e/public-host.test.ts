import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { inOwnNetwork } from './support/own-network'

const LOOKS_PUBLIC = '11.0.0.1'

test('a public feed’s torrent uses its tracker and web seed, which cannot redirect to loopback', async () => {
  const scene = [process.execPath, '--import', 'tsx', join(import.meta.dirname, 'support', 'public-scene.ts')]
  const { stdout } = await promisify(execFile)('unshare', inOwnNetwork([...scene, LOOKS_PUBLIC], LOOKS_PUBLIC), {
    env: { ...process.env, no_proxy: '*', npm_config_no_proxy: '*' },
  })
  expect(JSON.parse(stdout)).toEqual({ isWhole: true, askedAtHome: [] })
})
