import { describePattern, tagCaution } from '../regex/describe'
import { compilePcre } from '../regex/pcre'
import { messageOf } from '../util/errors'
import { type BuiltInFilter, isBuiltInFilter, type PipeFilter } from './pipe-filter'

const SIFTING = ['require', 'exclude']

/** Null takes any: Venus gives xhtml2html every option of html5lib's serializer. */
const PARAMETERS: Record<BuiltInFilter, string[] | null> = {
  'regexp_sifter.py': SIFTING,
  'xpath_sifter.py': SIFTING,
  'excerpt.py': ['width', 'omit', 'target'],
  'minhead.py': ['min'],
  'coral_cdn_filter.py': ['rewrite'],
  'xhtml2html.plugin': null,
  'stripAd/feedburner.sed': [],
  'stripAd/google_ad_map.sed': [],
  'stripAd/yahoo.sed': [],
}

const isSifter = (program: string): boolean => isBuiltInFilter(program) && PARAMETERS[program] === SIFTING
const linesOf = (text = ''): string[] => text.split('\n').filter((line) => line.trim())

/** Names the first of these parameters that a built-in filter does not take. */
export function whyUnknown(program: string, names: string[]): string | null {
  const known = isBuiltInFilter(program) ? PARAMETERS[program] : null
  const unknown = known && names.find((name) => !known.includes(name))
  return unknown ? `${program} has no parameter “${unknown}”. It takes ${known.join(', ') || 'none'}` : null
}

/**
 * Why a built-in filter would not do what was meant. `inherited` names parameters that may stay although it does not
 * take them, since Venus gives a planet's own keys to every filter.
 */
export function whyUnusable({ program, parameters }: PipeFilter, inherited: string[] = []): string | null {
  const unknown = whyUnknown(
    program,
    Object.keys(parameters).filter((name) => !inherited.includes(name)),
  )
  if (unknown || !isSifter(program)) return unknown
  const expressions = SIFTING.flatMap((name) => linesOf(parameters[name]))
  if (expressions.length === 0) return `${program} needs require=… or exclude=…, or it sifts nothing`
  for (const expression of program === 'regexp_sifter.py' ? expressions : []) {
    try {
      compilePcre(expression)
    } catch (error) {
      return `“${expression}” does not read: ${messageOf(error)}`
    }
  }
  return null
}

/** What a sifter does, in words. Null for any other filter. */
export function describeSifter({ program, parameters }: PipeFilter): string | null {
  if (!isSifter(program)) return null
  const isRegexp = program === 'regexp_sifter.py'
  const [required, excluded] = [linesOf(parameters.require), linesOf(parameters.exclude)]
  const words = (lines: string[], joint: string): string =>
    lines.map((line) => (isRegexp ? describePattern(line) : `a match for ${line}`)).join(joint)
  const sentences = [
    required.length > 0 && `Keeps only entries with ${words(required, ' and with ')}`,
    excluded.length > 0 && `Drops entries with ${words(excluded, ' or with ')}`,
    ...(isRegexp ? [...required, ...excluded].map(tagCaution) : []),
  ]
  return sentences.filter(Boolean).join('. ') || 'Sifts nothing'
}
