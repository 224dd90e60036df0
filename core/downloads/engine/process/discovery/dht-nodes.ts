import { isIPv4 } from 'node:net'
import { readFile, writeFile } from 'atomically'
import type { PeerAddress } from './announce'
import { isConnectable } from './peer-lists'

const MAX_SAVED = 100

/** Reads `host:port`. Gives nothing for anything else. */
export function parseNode(text: string): PeerAddress[] {
  const [host = '', port] = text.trim().split(':')
  return [{ host, port: Number(port) }].filter(isConnectable)
}

/** Reads the saved DHT nodes. They only speed up the start, so a missing or damaged file is no failure. */
export async function readNodes(path: string): Promise<PeerAddress[]> {
  const text = await readFile(path, 'utf8').catch(() => '')
  const nodes = text.split('\n').flatMap(parseNode)
  return nodes.filter(({ host }) => isIPv4(host)).slice(0, MAX_SAVED)
}

/** Saves the DHT nodes. With none to save, the old file stays. */
export async function saveNodes(path: string, nodes: PeerAddress[]): Promise<void> {
  const lines = nodes.slice(0, MAX_SAVED).map(({ host, port }) => `${host}:${port}\n`)
  if (lines.length > 0) await writeFile(path, lines.join(''), { mode: 0o600 }).catch(() => {})
}
