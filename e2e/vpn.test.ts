import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { startCore } from './support/core'
import { inOwnNetwork } from './support/own-network'
import { makeProfile } from './support/profile'

const ABSENT = 'The network interface vpn0 is not connected. Transfers resume when it is'
const UNROUTED = expect.stringContaining('Traffic from 10.8.0.2 would leave by eth0')

/** The DHT, local discovery and port forwarding are all switched on, inside networks that lead nowhere else. */
async function play(...scene: string[]) {
  const command = [process.execPath, '--import', 'tsx', join(import.meta.dirname, 'support', 'vpn-scene.ts'), ...scene]
  return JSON.parse((await promisify(execFile)('unshare', ['-m', ...inOwnNetwork(command)])).stdout)
}

test('with nothing chosen, the router, the local network and every server hear from Weir, and it is counted', async () => {
  const { left, unbound } = await play('direct')
  expect(left).toBeGreaterThan(0)
  expect(unbound).toBeGreaterThan(0)
})

test('held to an interface that comes, goes and returns with another address, no packet leaves by the other', async () => {
  expect(await play('interface')).toEqual({
    absent: ABSENT,
    unrouted: UNROUTED,
    trackers: expect.arrayContaining(['Working', '192.168.77.1 is not reached through vpn0']),
    isWhole: true,
    leaked: 0,
    heardFrom: ['10.8.0.2', '10.9.0.2'],
  })
})

test('a link that is deleted with its address leaks only during the deletion, and never from another address', async () => {
  expect(await play('deleted')).toEqual({ leakedBefore: 0, absent: ABSENT, leakedAfter: 0, unbound: 0, isWhole: true })
})

test.each(['with-ip', 'without-ip'])('a lost route and a link that goes down stop the engine (%s)', async (tools) => {
  expect(await play('routes', tools)).toEqual({
    unrouted: UNROUTED,
    down: ABSENT,
    announcedFrom: ['10.8.0.2', '10.8.0.2'],
  })
})

test('behind a proxy nothing listens and no packet goes past it, and one that fails says why', async () => {
  const seen = await play('proxy')
  expect(seen).toMatchObject({
    dead: expect.stringContaining('The proxy 10.8.0.1:1080 cannot be used: the connection was refused'),
    refused: expect.stringContaining('it refuses the user name or the password'),
    trackers: expect.arrayContaining(['Working', 'Off: UDP does not go through the proxy']),
    listening: '',
    isWhole: true,
    leaked: 0,
  })
  expect(seen.log).not.toMatch(/wrong|p@ss|p%40ss/)
})

test('the command sets both, refuses another kind of proxy, and never prints the login', async ({ onTestFinished }) => {
  const { weir, json, close } = await makeProfile()
  onTestFinished(close)
  expect(await json('config', 'set', 'networkInterface', 'absent0')).toBe('absent0')
  const set = await weir('config', 'set', 'torrentProxy', 'socks5://me:hunter2@proxy.test:1080')
  const refused = await weir('config', 'set', 'torrentProxy', 'http://me:hunter2@proxy.test')
  expect([set.stdout.trim(), refused.code]).toEqual(['torrentProxy is socks5://***@proxy.test:1080', 2])
  expect(JSON.stringify([refused, await weir('config', 'get'), await json('config', 'get')])).not.toContain('hunter2')
  expect(await json('config', 'set', 'torrentProxy', '')).toBe('')
})

test('a proxy’s address that is edited in its masked form keeps its login', async () => {
  const { call, weir } = await startCore()
  for (const torrentProxy of ['socks5://me:a$&b@proxy.test:1', 'socks5://***@proxy.test:2'])
    await call('settings.set', { changes: { torrentProxy } })
  expect(weir.services.settings.current.torrentProxy).toBe('socks5://me:a$&b@proxy.test:2')
})
