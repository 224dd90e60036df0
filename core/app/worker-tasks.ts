import { readMetainfo } from '../downloads/transfers/metainfo'
import { entryOfItem, itemOfEntry, runInnerFilter } from '../filters/tasks'
import { checkXPath, findTorrentOnPage, readPage } from '../outputs/full-text/tasks'
import { locatePattern, testPatterns } from '../platform/workers/patterns'
import type { WorkerTasks } from '../platform/workers/worker-pool'
import { discoverFeeds } from '../sources/feed/discover'
import { parseFeed } from '../sources/feed/parse-feed'
import { readCaps } from '../sources/indexer/caps'
import { findFault, proposeListings, readContent, readListing } from '../sources/page/extract'

/** Work on strangers' input or users' expressions, which runs off the main thread under a deadline. */
export const tasks: WorkerTasks = {
  parseFeed,
  readCaps,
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
