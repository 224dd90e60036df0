import type { Services } from '../core/app/parts'
import { readAddress } from '../core/articles/address'
import { newClosing } from '../core/platform/closing'
import { Fetcher } from '../core/platform/fetch/fetcher'
import { WorkerPool } from '../core/platform/workers/worker-pool'
import { FeedReader } from '../core/sources/feed/feed-reader'
import type { FullReading } from '../core/sources/source'
import type { Access } from '../shared/model/feed'
import { messageOf, WeirError } from '../shared/util/errors'
import { bundleDir } from './session'
import { asAddress } from './values'

export type Standalone = Pick<Services, 'fetcher' | 'workers' | 'reader'>

/** The pipeline's first stages, for commands that do not touch the config folder. */
export async function standalone<Result>(use: (parts: Standalone) => Promise<Result>): Promise<Result> {
  const closing = newClosing()
  const [fetcher, workers] = [new Fetcher(null, closing.signal), new WorkerPool(bundleDir)]
  try {
    return await use({ fetcher, workers, reader: new FeedReader({ fetcher, workers }) })
  } finally {
    closing.close()
    workers.close()
    await fetcher.close()
  }
}

export async function readFeed(typed: string, access: Access): Promise<FullReading['content']> {
  const url = readAddress(asAddress(typed))
  const { content } = await standalone(({ reader }) => reader.find({ url, access })).catch((error) => {
    throw new WeirError(`${typed}: ${messageOf(error)}`)
  })
  return content
}
