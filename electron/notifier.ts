import { Notification } from 'electron'
import { escapeText } from 'entities'
import type { Notice } from '../shared/api/api'
import { groupBy } from '../shared/util/collections'
import { SECOND } from '../shared/util/units'

const BATCH_MS = 3 * SECOND
const TITLES_SHOWN = 3

const HEADINGS: Record<Notice['kind'], [one: string, many: string]> = {
  added: ['Torrent added', 'torrents added'],
  finished: ['Download finished', 'downloads finished'],
  failed: ['A download failed', 'downloads failed'],
  matched: ['A rule matched', 'articles matched'],
}

/** Shows one notification for each kind of thing that happened within a few seconds. */
export class Notifier {
  readonly #onClick: () => void
  #batch: Notice[] = []

  constructor(onClick: () => void) {
    this.#onClick = onClick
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
      const body = process.platform === 'linux' ? escapeText(lines.join('\n')) : lines.join('\n')
      new Notification({ title: notices.length === 1 ? one : `${notices.length} ${many}`, body })
        .on('click', this.#onClick)
        .show()
    }
    this.#batch = []
  }
}
