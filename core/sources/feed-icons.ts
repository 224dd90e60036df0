import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import type { Feed } from '../../shared/model/feed'
import { isWebLink } from '../../shared/util/magnet'
import { DAY } from '../../shared/util/units'
import type { Site } from '../platform/fetch/credentials'
import { StatusError } from '../platform/fetch/failures'
import type { Fetcher } from '../platform/fetch/fetcher'
import { digest } from '../platform/ids'
import { resolveLink } from '../platform/markup/links'
import { KeyedSerial } from '../platform/serial'
import { PRIVATE } from '../platform/storage/damage'
import type { Storage } from '../platform/storage/json-file'

const MAX_ICON_BYTES = 200_000
const MAX_HEAD_BYTES = 100_000
const [KEPT_MS, LACK_KEPT_MS] = [30 * DAY, 3 * DAY]
const ACCEPT = 'image/*, text/html;q=0.5'
/** ICO, PNG, GIF, JPEG and WebP, in hex. SVG is left out, since it is a document. */
const PICTURE = /^(00000100|89504e47|47494638|ffd8ff|52494646.{8}57454250)/
const NONE = Buffer.alloc(0)

/** The icons of the feeds' sites. Each is fetched as its feed is, with the same proxy and limits, and kept on disk. */
export class FeedIcons {
  readonly #fetcher: Fetcher
  readonly #dir: string
  readonly #turns = new KeyedSerial()

  constructor({ fetcher, storage }: { fetcher: Fetcher; storage: Storage }) {
    this.#fetcher = fetcher
    this.#dir = join(storage.configDir, 'cache', 'icons')
  }

  /** In base 64. A site is asked only while its feed is switched on and answers. */
  async of({ url, access, enabled, error, checkedAt }: Feed): Promise<string | null> {
    if (!isWebLink(url) || !URL.canParse(url)) return null
    const path = join(this.#dir, digest(new URL(url).origin))
    const icon = await this.#turns.run(path, async () => {
      const [kept, stats] = await Promise.all([readFile(path), stat(path)]).catch(() => [NONE, null] as const)
      const isFresh = stats && Math.abs(Date.now() - stats.mtimeMs) < (kept.length > 0 ? KEPT_MS : LACK_KEPT_MS)
      if (isFresh || !enabled || error || checkedAt === null) return kept
      try {
        const found = (await this.#find({ url, access })) ?? kept
        await writeFile(path, found, { ...PRIVATE, fsync: false }).catch(() => {})
        return found
      } catch {
        return kept
      }
    })
    return icon.toString('base64') || null
  }

  /** Throws if the site gave no answer, which does not show that it has no icon. */
  async #find(site: Site): Promise<Buffer | null> {
    const { origin } = new URL(site.url)
    const usual = await this.#picture(`${origin}/favicon.ico`, site)
    if (usual) return usual
    const home = await this.#fetcher
      .fetch({ url: `${origin}/`, site, accept: ACCEPT })
      .catch((error) => (error instanceof StatusError ? null : Promise.reject(error)))
    const head = Buffer.from(home?.bytes.subarray(0, MAX_HEAD_BYTES) ?? NONE).toString()
    const tag = head
      .match(/<link\s[^<>]*>/gi)
      ?.find((one) => /\srel=["']?(shortcut )?icon\b/i.test(one) && !/svg/i.test(one))
    const href = /\shref=["']?([^"'\s>]+)/i.exec(tag ?? '')?.[1]?.replaceAll('&amp;', '&')
    const url = home && href && resolveLink(href, home.url)
    return url && isWebLink(url) ? this.#picture(url, site) : null
  }

  async #picture(url: string, site: Site): Promise<Buffer | null> {
    const { bytes = NONE } = (await this.#fetcher.fetch({ url, site, accept: ACCEPT }).catch(() => null)) ?? {}
    const isPicture = bytes.length <= MAX_ICON_BYTES && PICTURE.test(Buffer.from(bytes.subarray(0, 12)).toString('hex'))
    return isPicture ? Buffer.from(bytes) : null
  }
}
