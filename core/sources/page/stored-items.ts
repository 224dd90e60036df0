import type { Item } from '../../../shared/model/article'
import { conflict, linkWithoutTokens, titleWithoutCounts } from '../../../shared/model/identity'
import { DAY } from '../../../shared/util/units'
import type { Listed } from './extract'

const placeOf = (item: Item): string => `${titleWithoutCounts(item.title)}\n${linkWithoutTokens(item)}`

/** A new row may well link to an earlier item, so a link alone does not make it that item. */
function isSameRow({ item, words, isDateRelative }: Listed, stored: Item): boolean {
  if (item.torrent && stored.torrent)
    return (
      linkWithoutTokens(item) === linkWithoutTokens(stored) && !conflict(item.torrent.infoHash, stored.torrent.infoHash)
    )
  const isRedated = !isDateRelative && conflict(item.published, stored.published)
  return words.includes(stored.title) && !isRedated && !conflict(item.size, stored.size)
}

/** A feed's stored items, which keep a page's rows the same from one reading to the next. */
export class StoredItems {
  readonly #byGuid: Map<string, Item>
  readonly #byPlace: Map<string, Item>

  constructor(items: Item[]) {
    this.#byGuid = new Map(items.map((item) => [item.guid, item]))
    this.#byPlace = new Map(items.map((item) => [placeOf(item), item]))
  }

  withGuid(guid: string): Item | undefined {
    return this.#byGuid.get(guid)
  }

  /** The row's item, with the identity and the date that it got when it was first seen. */
  settle(listed: Listed, now: number): Item {
    const { item, otherGuids, isDateRelative } = listed
    // Which of a row's links is its own is a guess, and an earlier one may have differed.
    const alias = this.#byGuid.has(item.guid)
      ? undefined
      : otherGuids.map((guid) => this.withGuid(guid)).find((one) => one && isSameRow(listed, one))
    const same = alias ? { ...item, guid: alias.guid, title: alias.title, link: alias.link } : item
    // A link with a session's token in it is another guid each time.
    const stored = this.withGuid(same.guid) ?? this.#byPlace.get(placeOf(same))
    if (!stored || !isDateRelative || stored.published === null || item.published === null) return same

    // An age is rounded by less than itself. A later date with other contents is a topic that was used again.
    const isLater = item.published - stored.published > Math.max(now - item.published, DAY)
    const isOther =
      titleWithoutCounts(same.title) !== titleWithoutCounts(stored.title) ||
      conflict(item.torrent?.infoHash ?? null, stored.torrent?.infoHash ?? null) ||
      conflict(item.size, stored.size)
    return isLater && isOther ? same : { ...same, published: stored.published }
  }
}
