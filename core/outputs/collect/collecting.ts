import { dirname, isAbsolute } from 'node:path'
import type { Collecting } from '../../../shared/model/collect'
import { InputError, messageOf } from '../../../shared/util/errors'
import { expandHome } from '../../platform/paths'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { compileRule } from './spiders'

export function workDirOf({ workDir, output }: Collecting): string {
  return workDir || dirname(output)
}

/** A feed's settings for collecting as they will be stored. Refuses whatever could not run. */
export async function checkCollecting(typed: Collecting, workers: WorkerPool): Promise<Collecting> {
  const collect = { ...typed, output: expandHome(typed.output) }
  if (!isAbsolute(collect.output) || /[\\/]$/.test(collect.output))
    throw new InputError('Collecting needs the whole path of a file, such as ~/articles/news.jsonl')
  if (collect.rules.length === 0) throw new InputError('Collecting needs at least one rule')
  for (const [index, rule] of collect.rules.entries()) {
    await compileRule(rule, `Collecting rule ${index + 1}, `, workDirOf(collect), workers).catch((error) => {
      throw new InputError(messageOf(error))
    })
  }
  return collect
}
