import { existsSync } from 'node:fs'
import { isBuiltInFilter, type PipeFilter, readFilter, readParameters } from '../shared/model/pipe-filter'
import { InputError } from '../shared/util/errors'
import { asPath } from './values'

/** Reads a typed filter. A script in the working folder, and a file to write, get their full paths. */
export function filterFrom(written: string, pairs: string[] = []): PipeFilter {
  const { program, parameters, tee } = readFilter(written)
  const unpaired = pairs.find((pair) => !/^[^=]+=/.test(pair))
  if (unpaired !== undefined) throw new InputError(`A parameter is written as name=value, not “${unpaired}”`)
  const isHere =
    /^\.\.?[\\/]/.test(program) || (/[./\\]/.test(program) && !isBuiltInFilter(program) && existsSync(program))
  return {
    program: isHere ? asPath(program) : program,
    parameters: { ...parameters, ...readParameters(pairs) },
    tee: asPath(tee),
  }
}
