// For a scene that runs in a network and mounts of its own, as "the world". It adds a second network, "home".
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { projectDir } from '../../scripts/setup/commands'
import type { Profile } from './profile'
import { stopProcess } from './stop-process'

/** The world's addresses: on the far side of both links, and as home's router. */
export const WORLD = '198.51.100.1'
export const ROUTER = '192.168.77.1'

const ENVIRONMENT = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` }

export interface Home {
  /** Runs shell commands there. */
  run(...commands: string[]): string
  /** Adds a link that is named `name` at home, with `.2` of the subnet there and `.1` in the world. */
  link(name: string, subnet: string): void
  /**
   * The TCP, UDP and IGMP packets that have left by `eth0`, the link to the router, since this counter was last asked.
   * `left` counts them all, and `unbound` those that came from `eth0`'s own address.
   */
  takeCount(counter?: 'left' | 'unbound'): number
  /** The profile, with its commands running at home. */
  hosting(profile: Profile): Profile
  close(): Promise<void>
}

export function runInWorld(...commands: string[]): string {
  return execFileSync('sh', ['-ec', commands.join('\n')], { env: ENVIRONMENT, encoding: 'utf8' })
}

export async function makeHome(): Promise<Home> {
  const holder = spawn('unshare', ['-n', 'sh', '-c', 'echo && exec cat'])
  await once(holder.stdout, 'data')
  const enter = ['-t', String(holder.pid), '-n', '--preserve-credentials']
  const children = [holder]
  const home: Home = {
    run: (...commands) =>
      execFileSync('nsenter', [...enter, 'sh', '-ec', commands.join('\n')], { env: ENVIRONMENT, encoding: 'utf8' }),
    link(name, subnet) {
      const far = `to-${subnet}`
      runInWorld(
        `ip link add ${far} type veth peer name ${name} netns ${holder.pid}`,
        `ip address add ${subnet}.1/24 dev ${far}`,
        `ip link set ${far} up`,
      )
      home.run(`ip address add ${subnet}.2/24 dev ${name}`, `ip link set ${name} up`)
    },
    takeCount: (counter = 'left') =>
      Number(/packets (\d+)/.exec(home.run(`nft reset counter inet count ${counter}`))?.[1]),
    hosting: (profile) => ({
      ...profile,
      spawn(...args) {
        const command = [process.execPath, join(projectDir, 'dist', 'weir.js'), ...args]
        const child = spawn('nsenter', [...enter, ...command], {
          env: { ...process.env, WEIR_CONFIG_DIR: profile.configDir },
        })
        children.push(child)
        return child
      },
    }),
    async close() {
      for (const child of children.splice(0).reverse()) await stopProcess(child)
    },
  }
  runInWorld(`ip address add ${WORLD}/32 dev lo`)
  home.link('eth0', '192.168.77')
  home.run(
    'ip link set lo up',
    `ip route add default via ${ROUTER}`,
    'nft add table inet count',
    'nft add counter inet count left',
    'nft add counter inet count unbound',
    "nft 'add chain inet count out { type filter hook postrouting priority 0; }'",
    "nft 'add rule inet count out oifname eth0 meta l4proto { tcp, udp, igmp } counter name left ip saddr 192.168.77.2 counter name unbound'",
  )
  return home
}
