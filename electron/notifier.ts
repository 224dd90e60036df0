import { Notification } from 'electron'
import { escapeText } from 'entities'
import type { Notice } from '../shared/api/events'
import { groupBy } from '../shared/util/collections'
import { SECOND } from '../shared/util/units'

const BATCH_MS = 3 * SECOND
const TITLES_SHOWN = 3
const KEPT_CLICKABLE = 20

const HEADINGS: Record<Notice['kind'], [one: string, many: string]> = {
  added: ['Torrent added', 'torrents added'],
  finished: ['Download finished', 'downloads finished'],
  failed: ['A download failed', 'downloads failed'],
  matched: ['A rule matched', 'articles matched'],
}

interface Listeners {
  onClick(): void
  /** Called at the first notification that the system does not show, with a message for the user. */
  onRefused(message: string): void
}

/** Shows one notification for each kind of thing that happened within a few seconds. */
export class Notifier {
  readonly #platform: NodeJS.Platform
  readonly #listeners: Listeners
  /** A notification that has been garbage-collected emits no more events. */
  #shown: Notification[] = []
  #wasRefused = false
  #batch: Notice[] = []

  constructor(platform: NodeJS.Platform, listeners: Listeners) {
    this.#platform = platform
    this.#listeners = listeners
  }

  add(notice: Notice): void {
    if (this.#batch.push(notice) === 1) setTimeout(() => this.#show(), BATCH_MS)
  }

  #show(): void {
    for (const [kind, notices] of groupBy(this.#batch, (notice) => notice.kind)) {
      const [one, many] = HEADINGS[kind]
      const lines = notices.slice(0, TITLES_SHOWN).map(({ title }) => title)
      if (notices.length > TITLES_SHOWN) lines.push(`and ${notices.length - TITLES_SHOWN} more`)
      // Linux notification servers read the body as markup.
      const body = this.#platform === 'linux' ? escapeText(lines.join('\n')) : lines.join('\n')
      const notification = new Notification({ title: notices.length === 1 ? one : `${notices.length} ${many}`, body })
      this.#shown = [notification, ...this.#shown].slice(0, KEPT_CLICKABLE)
      notification.on('click', this.#listeners.onClick)
      notification.on('failed', (_, cause) => this.#noteRefusal(cause))
      notification.show()
    }
    this.#batch = []
  }

  /** A Linux desktop that runs no notification server has chosen to show none. */
  #noteRefusal(cause: string): void {
    if (this.#wasRefused || this.#platform === 'linux') return
    this.#wasRefused = true
    const why = this.#platform === 'darwin' ? ' macOS shows them only for an app that is signed and allowed to.' : ''
    this.#listeners.onRefused(
      `The system does not show Weir’s notifications (${cause}).${why} You can switch them off in Settings, or add a notice there instead.`,
    )
  }
}
