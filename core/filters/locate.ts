import { existsSync, readFileSync, statSync } from 'node:fs'
import { extname, isAbsolute, join, resolve } from 'node:path'
import { type BuiltInFilter, isBuiltInFilter, type PipeFilter } from '../../shared/model/pipe-filter'
import { MIB } from '../../shared/util/units'
import { digest } from '../platform/ids'
import { expandHome } from '../platform/paths'

export type Located = { builtIn: BuiltInFilter } | { file: string } | { command: string }

const PYTHON = process.platform === 'win32' ? 'python' : 'python3'
const INTERPRETERS: Record<string, string> = {
  '.py': PYTHON,
  '.plugin': PYTHON,
  // The packaged app cannot itself run as Node.
  '.js': 'node',
  '.mjs': 'node',
  '.cjs': 'node',
}

/** Looks for the user's own file first, then for a built-in of that name, then for a command. */
export function locate(program: string, configDir: string): Located {
  const name = expandHome(program)
  const file = resolve(join(configDir, 'filters'), name)
  if (isAbsolute(name) || existsSync(file)) return { file }
  if (isBuiltInFilter(name)) return { builtIn: name }
  return /[./\\]/.test(name) ? { file } : { command: name }
}

/** The command and its arguments. No shell ever reads them. */
export function commandLine(program: string, { parameters }: PipeFilter): [string, ...string[]] {
  const extension = extname(program).toLowerCase()
  const pairs = Object.entries(parameters)
  if (extension === '.sed') return ['sed', '-f', program]
  if (extension === '.xslt' || extension === '.xsl')
    return ['xsltproc', '--nonet', ...pairs.flatMap((pair) => ['--stringparam', ...pair]), program, '-']
  const flags = pairs.flatMap(([name, value]) => [`--${name}`, value])
  const interpreter = INTERPRETERS[extension]
  return interpreter ? [interpreter, program, ...flags] : [program, ...flags]
}

function versionOf(file: string): string {
  try {
    const stats = statSync(file)
    return stats.isFile() && stats.size < MIB ? digest(readFileSync(file)) : `${stats.size} ${stats.mtimeMs}`
  } catch {
    return 'unreadable'
  }
}

/** A digest that changes with the list of filters, a parameter or a script's text. Blank for no filters. */
export function signatureOf(filters: PipeFilter[], configDir: string): string {
  const versions = filters.map(({ program }) => {
    const located = locate(program, configDir)
    return 'file' in located ? versionOf(located.file) : ''
  })
  return filters.length === 0 ? '' : digest(JSON.stringify([filters, versions]))
}
