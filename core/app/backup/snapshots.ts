import { mkdir, readdir, rm, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { BackupFile } from '../../../shared/model/backup'
import { messageOf } from '../../../shared/util/errors'
import { DAY, HOUR, MINUTE } from '../../../shared/util/units'
import type { ArticleStore } from '../../articles/article-store'
import type { FeedStore } from '../../articles/feed-store'
import type { EventLog } from '../../platform/event-log'
import { Serial } from '../../platform/serial'
import type { Storage } from '../../platform/storage/json-file'
import { writeBackup } from './archive'

const KEPT_DAILY = 7
const KEPT_BEFORE_RESTORE = 5
/** The first minutes belong to the refresh and the transfers. */
const AFTER_START_MS = 5 * MINUTE
const NAME = /^(?:daily|before-restore)-([\d-]{10}T\d\d)-(\d\d)-(\d\d)-(\d{3})Z\.tar\.gz$/

interface Needs {
  storage: Storage
  log: EventLog
  feeds: FeedStore
  articles: ArticleStore
  /** Saves what is still only in memory. */
  flush(): Promise<unknown>
}

/** Makes backups: when the user asks, once a day, and before a restore. */
export class Snapshots {
  readonly #with: Needs
  readonly #dir: string
  readonly #writes = new Serial()
  /** When the schedule next looks whether the day's snapshot is due. */
  dueAt = Date.now() + AFTER_START_MS

  constructor(needs: Needs) {
    this.#with = needs
    this.#dir = join(needs.storage.configDir, 'backups')
  }

  saveTo(path: string): Promise<BackupFile> {
    return this.#writes.run(() => this.#save(path))
  }

  /** Newest first. */
  async list(): Promise<BackupFile[]> {
    const names = await readdir(this.#dir).catch(() => [])
    const files = await Promise.all(
      names.filter((name) => NAME.test(name)).map((name) => describe(join(this.#dir, name))),
    )
    return files.sort((a, b) => b.createdAt.localeCompare(a.createdAt))
  }

  /** It never throws. */
  async takeDaily(): Promise<void> {
    this.dueAt = Date.now() + HOUR
    await this.#writes
      .run(async () => {
        const [last] = await this.#ofKind('daily')
        const age = last ? Math.abs(Date.now() - Date.parse(last.createdAt)) : DAY
        if (age >= DAY - HOUR) await this.#take('daily', KEPT_DAILY)
      })
      .catch((error) => this.#with.log.warn(`The daily backup was not made: ${messageOf(error)}`))
  }

  /** For a Weir that is only ever run by the command, once its folder is older than a day. */
  async takeIfSettledIn(): Promise<void> {
    const { birthtimeMs } = await stat(this.#with.storage.configDir)
    if (Date.now() - birthtimeMs > DAY) await this.takeDaily()
  }

  takeBeforeRestore(): Promise<string> {
    return this.#writes.run(() => this.#take('before-restore', KEPT_BEFORE_RESTORE))
  }

  idle(): Promise<void> {
    return this.#writes.idle()
  }

  /** Old ones go by count, not by age, so a Weir that was off for a month still has its last ones. */
  async #take(kind: string, kept: number): Promise<string> {
    const path = join(this.#dir, `${kind}-${new Date().toISOString().replace(/[:.]/g, '-')}.tar.gz`)
    await mkdir(this.#dir, { recursive: true })
    for (const name of await readdir(this.#dir)) if (name.endsWith('.part')) await rm(join(this.#dir, name))
    await this.#save(path)
    const others = (await this.#ofKind(kind)).filter((one) => one.path !== path)
    for (const old of others.slice(kept - 1)) await rm(old.path)
    return path
  }

  async #ofKind(kind: string): Promise<BackupFile[]> {
    return (await this.list()).filter(({ path }) => path.startsWith(join(this.#dir, kind)))
  }

  async #save(path: string): Promise<BackupFile> {
    // Reading a damaged file repairs it. Packed as it is, it would have the whole backup refused.
    const { feeds, articles } = this.#with
    for (const { id } of feeds.all) await articles.visit(id, () => nextTurn(articles.of(id).content))
    await this.#with.flush()
    await writeBackup(this.#with.storage.configDir, path)
    return describe(path)
  }
}

async function describe(path: string): Promise<BackupFile> {
  const { size, mtime } = await stat(path)
  // A snapshot's name still tells its time after its folder has been copied.
  const name = basename(path)
  return { path, size, createdAt: NAME.test(name) ? name.replace(NAME, '$1:$2:$3.$4Z') : mtime.toISOString() }
}
