import { isDeepStrictEqual } from 'node:util'
import { whyUnusable } from '../../shared/model/filter-words'
import type { PipeFilter } from '../../shared/model/pipe-filter'
import { InputError, messageOf } from '../../shared/util/errors'
import { SECOND } from '../../shared/util/units'
import type { Storage } from '../platform/storage/json-file'
import type { WorkerPool } from '../platform/workers/worker-pool'
import { locate } from './locate'

const SAMPLE_ENTRY = '<entry xmlns="http://www.w3.org/2005/Atom"><title>Title</title><summary>Text</summary></entry>'

interface Needs {
  storage: Storage
  workers: WorkerPool
}

/**
 * Refuses a built-in filter whose parameters are wrong. Those in `saved` pass as they are, so that an old mistake does
 * not block other edits. What the user's own programs take cannot be known.
 */
export async function checkFilters(needs: Needs, filters: PipeFilter[], saved: PipeFilter[] = []): Promise<void> {
  for (const filter of filters) {
    const { program, parameters } = filter
    const located = locate(program, needs.storage.configDir)
    if (!('builtIn' in located) || saved.some((one) => isDeepStrictEqual(one, filter))) continue
    const inherited = saved.flatMap((one) => (one.program === program ? Object.keys(one.parameters) : []))
    const problem = whyUnusable(filter, inherited)
    if (problem) throw new InputError(problem)
    // Each filter reads its own values, so one run on a sample finds an XPath or a number that does not read.
    await needs.workers
      .run('runInnerFilter', { filter: located, input: SAMPLE_ENTRY, parameters, timeoutMs: SECOND })
      .catch((error) => Promise.reject(new InputError(`${program}: ${messageOf(error)}`)))
  }
}
