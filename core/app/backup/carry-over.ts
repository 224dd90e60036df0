import { existsSync } from 'node:fs'
import { copyFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Settings } from '../../../shared/model/settings'
import { CollectedLinks } from '../../outputs/collect/collected-links'
import { Events } from '../../platform/events'
import { SettingsStore } from '../../platform/settings/settings-store'
import { backupPath, PRIVATE } from '../../platform/storage/damage'
import type { Services } from '../parts'
import { stateFilesIn } from './contents'
import { joinArticles } from './join-articles'

/** Files that stay as they are now. A queue forgets its finished jobs, so joining would send or place them again. */
const KEPT =
  /^(transfers\/|collect\/outbox\/|jobs\/(notices|library|rescans)\.jsonl$|(folders|notices\/problems|rss\/hosts)\.json$)/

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
  for (const { id } of backed.feeds.all)
    if (present.feeds.find(id)) await joinArticles(id, present.articles, backed.articles)
  await backed.history.join(present.history)
  await backed.flush()

  for (const { infoHash, takeId } of backed.transferStore.all())
    for (const ending of present.history.find(takeId)?.ending ? ['json', 'json.bak', 'torrent', 'parts'] : [])
      await rm(join(into, 'transfers', `${infoHash}.${ending}`), { force: true })
  // The ledger is opened only when needed, and two journals can be joined only once both are in today's format.
  for (const { storage } of [present, backed]) new CollectedLinks(storage)
  for (const path of stateFilesIn(from)) {
    const [own, target] = [join(from, path), join(into, path)]
    const isKept = KEPT.test(path)
    if (!isKept && (!path.endsWith('.jsonl') || path.startsWith('rss/history'))) continue
    await mkdir(dirname(target), { recursive: true })
    await rm(backupPath(target), { force: true })
    if (isKept) await copyFile(own, target)
    else await writeFile(target, `${mergeJournals(await linesOf(target), await linesOf(own)).join('\n')}\n`, PRIVATE)
  }

  // The transfers that stay need their clients.
  for (const { client } of present.transferStore.all()) {
    const own = present.clientStore.find(client ?? '')
    if (own && !backed.clientStore.find(own.name)) await backed.clientStore.add(own)
  }
  await carrySettings(present, backed)
}

async function carrySettings({ settings: present }: Services, { storage, host }: Services): Promise<void> {
  // The backup's own store has listeners, which would sync it and carry out the takes that were open when it was made.
  const backed = new SettingsStore({ storage, host, events: new Events() })
  const { networkInterface, torrentProxy, syncFolder } = present.current
  // The transfers that stay must not start outside a VPN that the backup did not know of.
  if (networkInterface || torrentProxy) await backed.set({ networkInterface, torrentProxy })
  if (!syncFolder) return
  // Of synced settings the later choice wins, so the restore has to count as one.
  const chosenAt = Object.entries(present.stamped.chosenAt)
    .filter(
      ([key]) => !isDeepStrictEqual(present.current[key as keyof Settings], backed.current[key as keyof Settings]),
    )
    .map(([key, at]) => [key, Math.max(Date.now(), at + 1)])
  await backed.set({}, Object.fromEntries(chosenAt))
}
