import { readAddress } from '../core/feeds/address'
import { FeedReader } from '../core/feeds/feed-reader'
import { Fetcher } from '../core/fetch/fetcher'
import type { ParsedFeed } from '../core/parse/entry'
import { WorkerPool } from '../core/workers/worker-pool'
import { messageOf, WeirError } from '../shared/errors'
import type { Access } from '../shared/feed'
import { bundleDir } from './session'
import { asAddress } from './values'

/** Reads a feed without touching the config folder. */
export async function readFeed(typed: string, access: Access): Promise<ParsedFeed> {
  const url = readAddress(asAddress(typed))
  const [fetcher, workers] = [new Fetcher(null), new WorkerPool(bundleDir)]
  try {
    return (await new FeedReader({ fetcher, workers }).find({ url, access })).content
  } catch (error) {
    throw new WeirError(`${typed}: ${messageOf(error)}`)
  } finally {
    workers.close()
    await fetcher.close()
  }
}
