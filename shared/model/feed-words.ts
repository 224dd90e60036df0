import { plural } from '../util/units'

/** One feed by its name, and several by their number. */
export function nameFeeds(feeds: { name: string }[]): string {
  return feeds.length === 1 ? (feeds[0]?.name ?? '') : plural(feeds.length, 'feed')
}

/** Puts the answer of `feeds.caught` into words. */
export function describeCaught(count: number): string {
  return `The rules would now catch ${count > 0 ? plural(count, 'stored article') : 'no stored article'}.`
}
