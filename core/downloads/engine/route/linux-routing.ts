import { execFile, spawn } from 'node:child_process'
import { SECOND } from '../../../../shared/util/units'
import { familyOf } from '../process/network/exit'
import { toNumber } from './address-ranges'
import type { Routing } from './routing'

/** A route or a rule, as `ip -json` prints it. */
interface Entry {
  dst?: string
  dstlen?: number
  dev?: string
}

function environment(): NodeJS.ProcessEnv {
  return { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` }
}

/** Runs the commands in one `ip`. One that fails, as `route get` does where there is no route, gives no entry. */
function runIp(family: number, commands: string[]): Promise<Entry[]> {
  const options = { env: environment(), maxBuffer: Number.POSITIVE_INFINITY, timeout: 10 * SECOND }
  return new Promise<string>((resolve, reject) => {
    const ip = execFile('ip', [`-${family}`, '-json', '-force', '-batch', '-'], options, (error, printed) =>
      error && !(error.code === 1 && printed) ? reject(error) : resolve(printed),
    )
    // Listing loopback always prints something, which tells a working `ip` from one that lacks these options.
    ip.stdin?.on('error', () => {}).end(['link show lo', ...commands, ''].join('\n'))
  }).then((printed) => printed.split('\n').flatMap((line): Entry[] => (line.endsWith(']') ? JSON.parse(line) : [])))
}

/** Asks the kernel, so every table and rule counts, as with wg-quick or a rule for the VPN's address alone. */
export const linuxRouting: Routing = {
  async prefixes(family) {
    const entries = await runIp(family, ['route show table all', 'rule show'])
    return entries.flatMap(({ dst, dstlen }) => (!dst || !/[.:]/.test(dst) ? [] : dstlen ? `${dst}/${dstlen}` : dst))
  },
  async interfacesTo(destinations, source) {
    const questions = destinations.map((destination) => `route get ${destination} from ${source}`)
    const routes = await runIp(familyOf(source), questions)
    const devices = new Map(routes.flatMap(({ dst, dev }) => (dst && dev ? [[toNumber(dst), dev] as const] : [])))
    return destinations.map((destination) => devices.get(toNumber(destination)) ?? null)
  },
}

/** Reports changes to links, addresses, routes and rules, and the monitor's exit. Gives the function that stops it. */
export function monitorRoutes(onChange: () => void, onEnd: () => void): () => void {
  // When stdin closes, as it also does if Weir is killed, the subshell ends the process group and with it `ip`.
  const script = 'exec 3<&0; (read -r _ <&3; kill 0) >/dev/null & exec ip monitor link address route rule'
  const monitor = spawn('sh', ['-c', script], { env: environment(), detached: true, stdio: ['pipe', 'pipe', 'ignore'] })
  monitor.on('error', onEnd).on('exit', onEnd)
  monitor.stdout.on('data', onChange)
  return () => void monitor.stdin.destroy()
}
