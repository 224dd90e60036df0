import { Resolver } from 'node:dns/promises'
import { readFile } from 'node:fs/promises'
import { isIP, isIPv4, isIPv6 } from 'node:net'
import { WeirError } from '../../../../../shared/util/errors'
import { SECOND } from '../../../../../shared/util/units'
import { isLoopbackName } from '../../../../platform/fetch/addresses'
import type { Binding } from '../../protocol'

const HOSTS = process.platform === 'win32' ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts` : '/etc/hosts'
/** Where systemd-resolved and NetworkManager list the real name servers behind their stubs on loopback. */
const UPSTREAM_LISTS = ['/run/systemd/resolve/resolv.conf', '/run/NetworkManager/no-stub-resolv.conf']

/** The words of each line, without comments. A missing file has none. */
async function wordsIn(path: string): Promise<string[][]> {
  const text = await readFile(path, 'utf8').catch(() => '')
  return text.split('\n').map((line) => line.replace(/#.*/, '').trim().toLowerCase().split(/\s+/))
}

async function nameServers(): Promise<string[]> {
  const lines = (await Promise.all(UPSTREAM_LISTS.map(wordsIn))).flat()
  const upstream = lines.flatMap(([keyword, server]) => (keyword === 'nameserver' && server ? server : []))
  // A name server on loopback is left out, since it could forward the query through any interface.
  return [...new Set([...new Resolver().getServers(), ...upstream])].filter((one) => isIP(one) && !isLoopbackName(one))
}

/** Looks a name up from the interface's address, at those of the system's name servers that are reached through it. */
export async function lookUpFrom(
  binding: Binding,
  name: string,
  isReached: (server: string) => boolean,
): Promise<string[]> {
  const listed = (await wordsIn(HOSTS)).flatMap(([address = '', ...names]) =>
    isIP(address) && names.includes(name.toLowerCase()) ? address : [],
  )
  if (listed.length > 0) return listed

  const servers = (await nameServers()).filter(isReached)
  if (servers.length === 0) throw new WeirError(`no name server is reached through ${binding.name}`)
  const own = binding.addresses.map(({ address }) => address)
  const resolver = new Resolver({ timeout: 2 * SECOND, tries: 2 })
  resolver.setServers(servers)
  resolver.setLocalAddress(own.find(isIPv4) ?? '0.0.0.0', own.find(isIPv6) ?? '::')
  const questions = own.map((address) => (isIPv4(address) ? resolver.resolve4(name) : resolver.resolve6(name)))
  const answers = await Promise.allSettled(questions)
  const found = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []))
  if (found.length === 0) throw new WeirError('the host was not found')
  return found
}
