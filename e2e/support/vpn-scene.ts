// Runs as the world of two networks, takes Weir through the scene that its argument names, and prints what it saw.
import { spawn } from 'node:child_process'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Settings } from '../../shared/model/settings'
import type { TransferView } from '../../shared/model/transfer'
import { SECOND } from '../../shared/util/units'
import { makeProfile } from './profile'
import { startServe } from './serve'
import { stopProcess } from './stop-process'
import { makeHome, WORLD } from './two-networks'
import { until } from './until'
import { startWorld } from './world'

const profile = await makeProfile()
const home = await makeHome()
const world = await startWorld(profile.dir)
if (process.argv[3] === 'without-ip') {
  await writeFile(join(profile.dir, 'ip'), '#!/bin/sh\nexit 1\n', { mode: 0o755 })
  process.env.PATH = `${profile.dir}:${process.env.PATH}`
}
const { call } = await startServe(home.hosting(profile))
const seen: Record<string, unknown> = {}

const set = (changes: Partial<Settings>): Promise<unknown> => call('settings.set', { changes })

function transferThat(holds: (transfer: TransferView) => unknown): Promise<TransferView> {
  return until(async () => {
    const [transfer] = await call('transfers.list', {})
    if (transfer && holds(transfer)) return transfer
    throw new Error(JSON.stringify(transfer))
  }, `${holds}`)
}

async function waitsFor(words: string): Promise<string | null> {
  return (await transferThat(({ state, message }) => state === 'waiting' && message?.includes(words))).message
}

async function add(changes: Partial<Settings>): Promise<void> {
  await set({ dht: true, lsd: true, portForwarding: true, downloadLimit: 300, ...changes })
  const { id } = await call('offers.open', { from: { source: world.torrentPath } })
  await call('offers.accept', { id, placement: await call('offers.place', { choices: {} }) })
}

/** Waits until each of the servers has heard from `address` and the download is moving, and gives the trackers' states. */
async function runsFrom(address: string, servers: string[]): Promise<string[]> {
  for (const server of servers)
    await until(() => world.heard.has(`${server} ${address}`), `${server} to hear ${address}`)
  const { infoHash, progress: before } = await transferThat(() => true)
  await transferThat(({ progress }) => progress > before)
  return until(async () => {
    const { trackers, peers } = await call('transfers.details', { infoHash })
    const statuses = trackers.map(({ status }) => status)
    if (peers.some((peer) => peer.address.startsWith(WORLD)) && !statuses.includes('Contacting')) return statuses
    throw new Error(JSON.stringify({ trackers, peers }))
  }, 'the seeder and the trackers')
}

async function finish(): Promise<void> {
  await set({ downloadLimit: 0 })
  await transferThat(({ state }) => state === 'seeding')
  seen.isWhole = world.content.equals(await readFile(join(profile.downloadDir, 'film.mkv')))
}

const addressIn = (heard: string): string | undefined => heard.split(' ').at(-1)

const SERVERS = ['tracker', 'udp tracker', 'dht', 'web seed']

const scenes: Record<string, () => Promise<void>> = {
  async interface() {
    await add({ networkInterface: 'vpn0' })
    seen.absent = await waitsFor('not connected')
    home.link('vpn0', '10.8.0')
    seen.unrouted = await waitsFor('would leave')
    home.run('ip route add 0.0.0.0/1 via 10.8.0.1', 'ip route add 128.0.0.0/1 via 10.8.0.1')
    seen.trackers = await runsFrom('10.8.0.2', ['names', ...SERVERS])
    // The address goes first, since Linux drops a deleted link's routes before its address: see the scene `deleted`.
    home.run('ip address flush dev vpn0', 'ip link delete vpn0')
    await waitsFor('not connected')
    // Back with another address, and routed by a rule for that address alone.
    home.link('vpn0', '10.9.0')
    home.run('ip route add default via 10.9.0.1 table 9', 'ip rule add from 10.9.0.2 table 9')
    await runsFrom('10.9.0.2', SERVERS)
    await finish()
    seen.leaked = home.takeCount()
    seen.heardFrom = [...new Set([...world.heard].map(addressIn))]
  },

  async deleted() {
    home.link('vpn0', '10.8.0')
    home.run('ip route prepend default via 10.8.0.1')
    await add({ networkInterface: 'vpn0' })
    await runsFrom('10.8.0.2', SERVERS)
    seen.leakedBefore = home.takeCount()
    home.run('ip link delete vpn0')
    // While that command runs, the address outlives its routes, and whatever Weir happens to send leaves by eth0.
    home.takeCount()
    seen.absent = await waitsFor('not connected')
    home.link('vpn0', '10.9.0')
    home.run('ip route prepend default via 10.9.0.1')
    await runsFrom('10.9.0.2', ['tracker'])
    await finish()
    seen.leakedAfter = home.takeCount()
    seen.unbound = home.takeCount('unbound')
  },

  async routes() {
    home.link('vpn0', '10.8.0')
    await add({ networkInterface: 'vpn0' })
    const losses = { unrouted: 'ip route delete default via 10.8.0.1', down: 'ip link set vpn0 down' }
    for (const [name, loss] of Object.entries(losses)) {
      home.run('ip route prepend default via 10.8.0.1')
      await runsFrom('10.8.0.2', ['tracker'])
      home.run(loss)
      seen[name] = await waitsFor('vpn0')
      // A connection that was closed in the usual way would linger, and repeat its last packet by the other link.
      await until(
        () => !/^(?!TIME-WAIT).*:6881\b/m.test(home.run('ss -Hatn')),
        'the seeder’s connection to go',
        10 * SECOND,
      )
    }
    seen.announcedFrom = [...world.heard].filter((line) => line.includes('tracker')).map(addressIn)
  },

  async proxy() {
    home.link('vpn0', '10.8.0')
    await add({ torrentProxy: 'socks5://me:wrong@10.8.0.1:1080' })
    seen.dead = await waitsFor('refused')
    const proxy = spawn('microsocks', ['-i', '10.8.0.1', '-u', 'me', '-P', 'p@ss/word'], { stdio: 'ignore' })
    try {
      seen.refused = await waitsFor('password')
      await set({ torrentProxy: 'socks5://me:p%40ss%2Fword@10.8.0.1:1080' })
      seen.trackers = await runsFrom(WORLD, ['tracker', 'web seed'])
      seen.listening = home.run('ss -Hltun')
      await finish()
    } finally {
      await stopProcess(proxy)
    }
    await waitsFor('refused')
    seen.leaked = home.takeCount()
    seen.log = (await call('log.list', {})).map(({ message }) => message).join('\n')
  },

  async direct() {
    await add({})
    await runsFrom('192.168.77.2', ['router names', 'router mapping', 'local search', 'local peer', ...SERVERS])
    seen.left = home.takeCount()
    seen.unbound = home.takeCount('unbound')
  },
}

try {
  await scenes[process.argv[2] ?? '']?.()
  console.log(JSON.stringify(seen))
} catch (error) {
  console.error(seen, world.heard, home.run('ss -atuno'), await call('transfers.list', {}), await call('log.list', {}))
  throw error
} finally {
  await home.close()
  await Promise.all([world.close(), profile.close()])
}
