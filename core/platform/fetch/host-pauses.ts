import { join } from 'node:path'
import * as z from 'zod'
import { DAY, SECOND } from '../../../shared/util/units'
import type { Storage } from '../storage/json-file'
import { ListFile } from '../storage/list-file'

const MAX_PAUSE_MS = DAY

/** How long a Retry-After header asks to wait; null if it is absent or does not read. */
export function readRetryAfter(header: string | undefined): number | null {
  if (!header) return null
  const wait = /^\d+(\.\d+)?$/.test(header.trim()) ? Number(header) * SECOND : Date.parse(header) - Date.now()
  return Number.isNaN(wait) ? null : Math.min(Math.max(wait, 0), MAX_PAUSE_MS)
}

/** The hosts and indexers that asked for a long pause. They are stored, so that the pause outlasts a restart. */
export class HostPauses {
  readonly #file: ListFile<{ host: string; until: number }>

  constructor(storage: Storage) {
    const path = join(storage.configDir, 'rss', 'hosts.json')
    this.#file = new ListFile(storage, path, z.object({ host: z.string(), until: z.number() }))
  }

  until(host: string): number {
    const until = this.#file.entries.find((entry) => entry.host === host)?.until ?? 0
    // An end beyond the longest pause means that the clock was put back.
    return until - Date.now() > MAX_PAUSE_MS ? 0 : until
  }

  keep(hosts: string[], until: number): Promise<void> {
    return this.#file.change((entries) => [
      ...entries.filter((entry) => !hosts.includes(entry.host) && entry.until > Date.now()),
      ...hosts.map((host) => ({ host, until })),
    ])
  }
}
