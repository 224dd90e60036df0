import type { Article } from '../../../shared/model/article'
import { nameFeeds } from '../../../shared/model/feed-words'
import type { Undoable } from '../../../shared/model/undo'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { plural } from '../../../shared/util/units'
import type { EventLog } from '../../platform/event-log'
import { Serial } from '../../platform/serial'
import type { Runner } from '../../rules/runner'
import type { Loss } from './losses'
import { type FeedNeeds, lossOfFeeds, restoreFeeds } from './lost-feeds'
import { afterRename, lossOfFolder, restoreFolder } from './lost-folders'
import type { UndoStore } from './undo-store'

interface Needs extends FeedNeeds {
  undoStore: UndoStore
  runner: Runner
  log: EventLog
}

/** Makes the changes that can be undone, and undoes them. One waits for another, so an undo never meets half a removal. */
export class Undo {
  readonly #with: Needs
  readonly #changes = new Serial()

  constructor(needs: Needs) {
    this.#with = needs
  }

  removeRules(ids: string[]): Promise<void> {
    const { rules, undoStore, runner } = this.#with
    return this.#changes.run(async () => {
      const chosen = new Set(rules.getMany(ids))
      const lost = rules.all.flatMap((entry, index) => (chosen.has(entry) ? { index, entry } : []))
      if (lost.length === 0) return
      const which = lost.length === 1 ? `the rule ${lost[0]?.entry.name}` : plural(lost.length, 'rule')
      await undoStore.add(`Removed ${which}`, { kind: 'rules', rules: lost })
      await rules.remove(...ids)
      runner.review()
    })
  }

  removeFeeds(ids: string[]): Promise<void> {
    const { feeds, undoStore, subscriptions } = this.#with
    return this.#changes.run(async () => {
      const chosen = [...new Set(ids)].map((id) => feeds.get(id))
      if (chosen.length === 0) return
      const label = `Removed ${chosen.length === 1 ? 'the feed ' : ''}${nameFeeds(chosen)}`
      await undoStore.add(label, lossOfFeeds(this.#with, new Set(ids)))
      await subscriptions.remove(ids)
    })
  }

  removeFolder(path: string, remove: () => Promise<void>): Promise<void> {
    return this.#changes.run(async () => {
      await this.#with.undoStore.add(`Removed the folder ${path}`, lossOfFolder(this.#with, path))
      await remove()
    })
  }

  /** A rename is not undone, but the removed feeds and rules follow it as the others do. */
  renameFolder(from: string, to: string, rename: () => Promise<void>): Promise<void> {
    return this.#changes.run(async () => {
      await rename()
      await this.#with.undoStore.revise((loss) => afterRename(loss, from, to))
    })
  }

  /** Marking one article needs no undo. The marks stand even if what would undo them cannot be saved. */
  async mark(chosen: readonly Article[], read: boolean): Promise<void> {
    const { articles, undoStore, log } = this.#with
    const articleIds = read ? chosen.flatMap((article) => (article.read ? [] : article.id)) : []
    articles.mark(chosen, read)
    if (chosen.length < 2 || articleIds.length === 0) return
    await undoStore
      .add(`Marked ${plural(articleIds.length, 'article')} read`, { kind: 'unread', articleIds })
      .catch((error) => log.error(messageOf(error)))
  }

  run(id?: string): Promise<Undoable> {
    const { undoStore, log } = this.#with
    return this.#changes.run(async () => {
      const change = undoStore.all.find((one) => one.id === (id ?? one.id))
      if (!change) throw new WeirError(id ? 'That can no longer be undone' : 'There is nothing to undo')
      await this.#restore(undoStore.lossOf(change))
      await undoStore.sweep(change.id)
      log.info(`Undone: ${change.label}`)
      return change
    })
  }

  async #restore(loss: Loss): Promise<void> {
    const { rules, feeds, articles } = this.#with
    if (loss.kind === 'feeds') return restoreFeeds(this.#with, loss)
    if (loss.kind === 'folder') return restoreFolder(this.#with, loss)
    if (loss.kind === 'rules') return rules.restore(loss.rules, (id) => feeds.find(id) !== undefined)
    articles.mark(articles.findAll(loss.articleIds), false)
    await articles.flush()
  }
}
