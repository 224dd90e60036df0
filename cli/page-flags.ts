import type { Command } from 'commander'
import type { Feed } from '../shared/model/feed'
import { ITEM_SELECTORS, type Listing, type PageSource, pageSourceAt } from '../shared/model/page-feed'
import { InputError } from '../shared/util/errors'
import { asAddress, asNumber, given, repeated } from './values'

export interface PageFlags extends Partial<Record<`${(typeof ITEM_SELECTORS)[number]}Selector`, string>> {
  page?: true
  alsoPage?: string[]
  index?: string
  indexFilter?: string
  content?: string
  contentFilter?: string
  datePattern?: string[]
  timeZone?: string
  requestInterval?: number
  keepEmpty?: boolean
  standIn?: boolean
}

export function withPageFlags(command: Command): Command {
  command
    .option('--page', 'make the feed from a web page’s repeated links; the flags below imply it')
    .option('--also-page <url>', 'a further index page; repeatable, and "" for none', repeated)
    .option('--index <pattern>', 'one item: a pattern with {link} and {title}, a CSS selector or XPath')
    .option('--index-filter <pattern>', 'the part of the page that holds the items')
    .option('--content <pattern>', 'the {description} on each linked page')
    .option('--content-filter <pattern>', 'the part of a linked page that holds it')
  for (const field of ITEM_SELECTORS) command.option(`--${field}-selector <selector>`, `the ${field} within an item`)
  return command
    .option('--date-pattern <pattern>', 'such as "{day}.{month}.{year}"; repeatable', repeated)
    .option('--time-zone <zone>', 'of the page’s dates, such as Asia/Shanghai')
    .option('--request-interval <seconds>', 'the pause between requests to the site', asNumber)
    .option('--keep-empty', 'keep items whose page gives no description')
    .option('--no-keep-empty', 'leave them out')
    .option('--stand-in', 'read cached pages while the site is down')
    .option('--no-stand-in', 'fail instead')
}

/** Undefined if the flags say nothing of a page feed. A pattern that is given holds for every index page. */
export function pageSourceFrom(
  flags: PageFlags,
  url: string | undefined,
  before?: Feed['source'],
): PageSource | undefined {
  const { index, indexFilter, content, contentFilter, datePattern, timeZone, requestInterval, keepEmpty, standIn } =
    flags
  const selectors = Object.fromEntries(ITEM_SELECTORS.map((field) => [field, flags[`${field}Selector`]]))
  const fields = given({ index, indexFilter, content, contentFilter, datePatterns: datePattern, ...selectors })
  const settings = given({ timeZone, intervalSeconds: requestInterval, keepEmpty, mayStandIn: standIn })
  if (!flags.page && !flags.alsoPage && Object.keys({ ...fields, ...settings }).length === 0) return undefined
  if (before && before.kind !== 'page') throw new InputError('That is not a page feed, so it has no patterns')

  const source = before ?? pageSourceAt('')
  const [first, ...others] = source.listings as [Listing, ...Listing[]]
  const further = flags.alsoPage?.filter(Boolean).map((typed) => ({ ...first, url: asAddress(typed) })) ?? others
  const listings = [{ ...first, url: url ? asAddress(url) : first.url }, ...further]
  return { ...source, ...settings, listings: listings.map((listing) => ({ ...listing, ...fields })) }
}
