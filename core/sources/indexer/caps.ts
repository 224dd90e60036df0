import { XMLParser } from 'fast-xml-parser'
import * as z from 'zod'
import type { Caps } from '../../../shared/model/search'
import type { FetchedDocument } from '../../platform/fetch/document'
import { decodeText } from '../../platform/storage/read-input'
import { USUAL_PAGE_SIZE } from './queries'

const count = z.coerce.number().int().positive().optional().catch(undefined)
const searchSchema = z
  .object({ available: z.string(), supportedParams: z.string().default('q') })
  .nullable()
  .catch(null)
const documentSchema = z.object({
  caps: z.object({
    limits: z.object({ max: count, default: count }).catch({}),
    searching: z.record(z.string(), searchSchema),
  }),
})

/** What an indexer answers to `t=caps`, or null if the document is something else. Runs in a worker. */
export function readCaps({ bytes, contentType }: FetchedDocument): Omit<Caps, 'at'> | null {
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', processEntities: false })
  const caps = documentSchema.safeParse(parser.parse(decodeText(bytes, contentType))).data?.caps
  if (!caps) return null
  const searches = Object.entries(caps.searching).flatMap(([name, search]) =>
    search && /^(yes|true)$/i.test(search.available)
      ? [[name, search.supportedParams.toLowerCase().split(/\s*,\s*/)]]
      : [],
  )
  const pageSize = Math.min(caps.limits.max ?? caps.limits.default ?? USUAL_PAGE_SIZE, USUAL_PAGE_SIZE)
  return { searches: Object.fromEntries(searches), pageSize }
}

declare module '../../platform/workers/worker-pool' {
  interface WorkerTasks {
    readCaps: typeof readCaps
  }
}
