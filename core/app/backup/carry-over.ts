import { existsSync } from 'node:fs'
import { copyFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { backupPath, PRIVATE } from '../../platform/storage/damage'
import type { Services } from '../parts'
import { stateFilesIn } from './contents'

async function linesOf(path: string): Promise<string[]> {
  return existsSync(path) ? (await readFile(path, 'utf8')).split('\n').filter(Boolean) : []
}

/** The backup's lines, and then those that only the present journal has. Each begins with the line of its format. */
export function mergeJournals(backed: string[], present: string[]): string[] {
  if (backed[0] !== present[0]) return present.length > 0 ? present : backed
  const unmatched = new Map<string, number>()
  for (const line of backed) unmatched.set(line, (unmatched.get(line) ?? 0) + 1)
  const isNew = (line: string): boolean => {
    const count = unmatched.get(line) ?? 0
    unmatched.set(line, count - 1)
    return count <= 0
  }
  return [...backed, ...present.filter(isNew)]
}

/**
 * A restore brings back what the user had set up, but cannot undo what has happened since: what was taken, placed, told
 * and collected, and the transfers as they now are. Those go from the present, which is closed, into the unpacked backup.
 */
export async function carryOver(present: Services, backed: Services): Promise<void> {
  const [from, into] = [present.storage.configDir, backed.storage.configDir]
  for (const { infoHash, takeId } of backed.transferStore.all()) {
    const wasRemoved = present.history.find(takeId)?.ending === 'removed'
    for (const ending of wasRemoved ? ['json', 'json.bak', 'torrent'] : [])
      await rm(join(into, 'transfers', `${infoHash}.${ending}`), { force: true })
  }
  for (const path of stateFilesIn(from)) {
    const [own, target] = [join(from, path), join(into, path)]
    const isKept = /^(transfers\/|collect\/outbox\/|folders\.json$|notices\/problems\.json$)/.test(path)
    if (!isKept && !path.endsWith('.jsonl')) continue
    await mkdir(dirname(target), { recursive: true })
    await rm(backupPath(target), { force: true })
    if (isKept) await copyFile(own, target)
    else await writeFile(target, `${mergeJournals(await linesOf(target), await linesOf(own)).join('\n')}\n`, PRIVATE)
  }

  // The transfers that stay need their clients, and must not start outside a VPN that the backup did not know of.
  for (const { client } of present.transferStore.all()) {
    const own = present.clientStore.find(client ?? '')
    if (own && !backed.clientStore.find(own.name)) await backed.clientStore.add(own)
  }
  const { networkInterface, torrentProxy } = present.settings.current
  if (networkInterface || torrentProxy) await backed.settings.set({ networkInterface, torrentProxy })
}
