import { checkXPath, findTorrentOnPage, readPage } from '../full-text/tasks'
import { discoverFeeds } from '../parse/discover'
import { parseFeed } from '../parse/parse-feed'
import { entryOfItem, itemOfEntry, runInnerFilter } from '../pipes/tasks'
import { findFault, proposeListings, readContent, readListing } from '../scrape/extract'
import { readMetainfo } from '../transfers/metainfo'
import { locatePattern, testPatterns } from './patterns'

/** Work on strangers' input or users' expressions, which runs off the main thread under a deadline. */
export const tasks = {
  parseFeed,
  discoverFeeds,
  readMetainfo,
  readPage,
  checkXPath,
  findTorrentOnPage,
  testPatterns,
  locatePattern,
  readListing,
  readContent,
  proposeListings,
  findFault,
  entryOfItem,
  itemOfEntry,
  runInnerFilter,
}
export type Tasks = typeof tasks
