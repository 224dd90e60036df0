import * as z from 'zod'

/** The filters that are built into Weir, under the names that Planet Venus gives them. */
export const BUILT_IN_FILTERS = {
  'regexp_sifter.py': 'Keeps entries by their text. Parameters: require, exclude',
  'xpath_sifter.py': 'Keeps entries by XPath. Parameters: require, exclude',
  'excerpt.py': 'Adds a short summary. Parameters: width, omit, target',
  'minhead.py': 'Makes headings smaller. Parameter: min',
  'coral_cdn_filter.py': 'Rewrites the addresses of images. Parameter: rewrite',
  'xhtml2html.plugin': 'Writes XHTML as HTML',
  'stripAd/feedburner.sed': 'Removes FeedBurner’s advertisements',
  'stripAd/google_ad_map.sed': 'Removes Google’s advertisements',
  'stripAd/yahoo.sed': 'Removes Yahoo’s advertisements',
}
export type BuiltInFilter = keyof typeof BUILT_IN_FILTERS

export function isBuiltInFilter(program: string): program is BuiltInFilter {
  return Object.hasOwn(BUILT_IN_FILTERS, program)
}

const text = z.string().regex(/^[^\0]*$/, 'cannot hold a NUL')
const parametersSchema = z.record(z.string().regex(/^[^\0]+$/), text)
export type FilterParameters = z.infer<typeof parametersSchema>

const pipeFilterSchema = z.object({
  /** A full path, a file in the config folder's filters/, a built-in, or a command. */
  program: text.trim().min(1, 'a filter needs a program'),
  parameters: parametersSchema.default({}),
  /** If set, the filter's output goes into this file, and the document goes on unchanged. */
  tee: text.trim().default(''),
})
export type PipeFilter = z.infer<typeof pipeFilterSchema>

export const entryFiltersSchema = z
  .array(pipeFilterSchema.refine(({ tee }) => !tee, 'only an output filter can write to a file'))
  .max(100)

export const feedPipesSchema = z.object({
  filters: entryFiltersSchema.default([]),
  /** For the whole document, where Weir publishes the feed. */
  output: z.array(pipeFilterSchema).max(100).default([]),
  /** Told to filters as `planet:` elements of each entry's `source`. */
  options: parametersSchema.default({}),
})
export type FeedPipes = z.infer<typeof feedPipesSchema>

/** One entry on its way through the filters. Nothing is stored. */
export interface PipeTrial {
  /** Which of how many entries. */
  index: number
  total: number
  title: string
  before: string
  /** Null if it was dropped, or would wait. */
  after: string | null
  outcome: 'kept' | 'dropped' | 'waits'
  /** What became of it, in words. */
  reason: string
  stderr: string[]
}

/** Reads `program?name=value&name=value>file`. A name that is repeated gets a value of several lines. */
export function readFilter(written: string): PipeFilter {
  const [, program = '', query = '', tee = ''] = /^([^?>]*)(?:\?([^>]*))?(?:>(.*))?$/s.exec(written) ?? []
  const pairs = [...new URLSearchParams(query)].filter(([name, value]) => name && value)
  return { program: program.trim(), parameters: parametersOf(pairs), tee: tee.trim() }
}

export function writeFilter({ program, parameters, tee }: PipeFilter): string {
  const encode = (part: string): string => part.replace(/[%&+>=\n]/g, encodeURIComponent)
  const pairs = Object.entries(parameters).map(([name, value]) => `${encode(name)}=${encode(value)}`)
  return `${program}${pairs.length > 0 ? `?${pairs.join('&')}` : ''}${tee && `>${tee}`}`
}

function parametersOf(pairs: [string, string][]): FilterParameters {
  const values = new Map<string, string>()
  for (const [name, value] of pairs) values.set(name, values.has(name) ? `${values.get(name)}\n${value}` : value)
  return Object.fromEntries(values)
}

/** Reads lines of the form `name=value`, in which nothing is encoded. */
export function readParameters(lines: string[]): FilterParameters {
  const pairs = lines.map((line): [string, string] => {
    const [name = '', ...value] = line.split('=')
    return [name.trim(), value.join('=').trim()]
  })
  return parametersOf(pairs.filter(([name]) => name))
}

export function writeParameters(parameters: FilterParameters): string[] {
  return Object.entries(parameters).flatMap(([name, value]) => value.split('\n').map((line) => `${name}=${line}`))
}
