import { readAddress } from '../core/feeds/address'
import { FeedReader } from '../core/feeds/feed-reader'
import { Fetcher } from '../core/fetch/fetcher'
import type { ParsedFeed } from '../core/parse/entry'
import type { Services } from '../core/services'
import { WorkerPool } from '../core/workers/worker-pool'
import { messageOf, WeirError } from '../shared/errors'
import type { Access } from '../shared/feed'
import { bundleDir } from './session'
import { asAddress } from './values'

export type Standalone = Pick<Services, 'fetcher' | 'workers' | 'reader'>

/** The pipeline's first stages, for commands that do not touch the config folder. */
export async function standalone<Result>(use: (parts: Standalone) => Promise<Result>): Promise<Result> {
  const [fetcher, workers] = [new Fetcher(null), new WorkerPool(bundleDir)]
  try {
    return await use({ fetcher, workers, reader: new FeedReader({ fetcher, workers }) })
  } finally {
    workers.close()
    await fetcher.close()
  }
}

export async function readFeed(typed: string, access: Access): Promise<ParsedFeed> {
  const url = readAddress(asAddress(typed))
  const { content } = await standalone(({ reader }) => reader.find({ url, access })).catch((error) => {
    throw new WeirError(`${typed}: ${messageOf(error)}`)
  })
  return content
}
