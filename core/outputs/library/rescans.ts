import * as z from 'zod'
import { accessSchema } from '../../../shared/model/feed'
import { InputError, messageOf, WeirError } from '../../../shared/util/errors'
import { DAY, MINUTE } from '../../../shared/util/units'
import type { EventLog } from '../../platform/event-log'
import { StatusError } from '../../platform/fetch/failures'
import type { Fetcher, FetchRequest } from '../../platform/fetch/fetcher'
import { JobQueue } from '../../platform/job-queue'
import type { SettingsStore } from '../../platform/settings/settings-store'
import { parseJson } from '../../platform/storage/json'
import type { Storage } from '../../platform/storage/json-file'

const NAMES = { none: 'The media server', jellyfin: 'Jellyfin', plex: 'Plex' }

const sectionsSchema = z.object({
  MediaContainer: z.object({ Directory: z.array(z.object({ key: z.string(), type: z.string() })).default([]) }),
})

interface Needs {
  storage: Storage
  closing: AbortSignal
  settings: SettingsStore
  fetcher: Fetcher
  log: EventLog
}

/** Tells Jellyfin or Plex that the library has changed. A whole rescan needs none of the server's own paths. */
export class Rescans {
  readonly #with: Needs
  readonly #jobs: JobQueue<null>
  #triedAt = 0

  constructor(needs: Needs) {
    this.#with = needs
    this.#jobs = new JobQueue(needs, 'rescans', z.null())
  }

  /** Requests that wait together are one rescan. */
  async request(): Promise<void> {
    if (this.#with.settings.current.mediaServer !== 'none') await this.#jobs.add([{ key: 'rescan', payload: null }])
  }

  catchUp(isForced: boolean): Promise<void> {
    const { settings, log } = this.#with
    const isRested = isForced || Math.abs(Date.now() - this.#triedAt) >= MINUTE
    return this.#jobs.run(
      this.#jobs.waiting.filter(({ failure }) => !failure || isRested),
      {
        laneOf: () => 'rescan',
        perform: async () => {
          this.#triedAt = Date.now()
          if (settings.current.mediaServer !== 'none') await this.send()
          return true
        },
        onFailure({ failure }, reason) {
          if (failure?.reason !== reason) log.warn(reason)
          return Date.now() - (failure?.since ?? Date.now()) < DAY
        },
      },
    )
  }

  async send(): Promise<void> {
    const { mediaServer, mediaServerUrl } = this.#with.settings.current
    if (mediaServer === 'none' || !mediaServerUrl) throw new InputError('No media server and address are set')
    await (mediaServer === 'plex' ? this.#tellPlex() : this.#tellJellyfin()).catch((error) => {
      throw new WeirError(`${NAMES[mediaServer]} could not be told to rescan: ${messageOf(error)}`)
    })
  }

  async #tellJellyfin(): Promise<void> {
    const { fetcher, settings } = this.#with
    const authorization = `MediaBrowser Token="${settings.current.mediaServerToken}"`
    const { status } = await fetcher.post(this.#request('Library/Refresh', { authorization }), Buffer.alloc(0))
    if (status >= 300) throw new StatusError(status, '')
  }

  async #tellPlex(): Promise<void> {
    const { fetcher, settings } = this.#with
    const headers = { 'x-plex-token': settings.current.mediaServerToken }
    const { bytes } = await fetcher.fetch(this.#request('library/sections', headers))
    const sections = sectionsSchema.safeParse(parseJson(bytes.toString())).data
    if (!sections) throw new WeirError('its answer is not a list of libraries')
    for (const { key, type } of sections.MediaContainer.Directory)
      if (type === 'show' || type === 'movie')
        await fetcher.fetch(this.#request(`library/sections/${encodeURIComponent(key)}/refresh`, headers))
  }

  #request(path: string, headers: Record<string, string>): FetchRequest {
    const { mediaServerUrl } = this.#with.settings.current
    const url = `${mediaServerUrl.includes('://') ? '' : 'http://'}${mediaServerUrl.replace(/\/$/, '')}/${path}`
    return { url, site: { url, access: accessSchema.parse({ headers }) }, accept: 'application/json' }
  }
}
