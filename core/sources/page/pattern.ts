import { compilePcre } from '../../../shared/regex/pcre'
import { InputError } from '../../../shared/util/errors'

const PLACEHOLDER = /\{(any|title|link|description|pubdate|filter|torrent|size|seeders)\}/
/** Text of one fixed length, which stands for itself. */
const PLAIN_TEXT = /^(?:[^\\^$*+?()[\]{}|]|\\\W)+$/
const TIGHT_SPACE = /(?<=>)[\t\n\f\r ]+|(?<![\t\n\f\r ])[\t\n\f\r ]+(?=<)/g
const SCRIPT = /<script.*?(?:<\/script>|$)/gs

export interface Match {
  /** What each placeholder of that name took, spaced as the page has it. */
  all(name: string): string[]
  start: number
  end: number
}

function wildcard(name: string, position: number): string {
  if (name === 'any') return '.*?'
  return `(?<${name}__${position}>(?s:.${name === 'description' ? '*' : '+'}?))`
}

/** gofeed's patterns: regular expressions in which placeholders take as little as they can. */
function compilePattern(pattern: string): RegExp {
  const [opening = '', ...rest] = pattern.split(PLACEHOLDER)
  let source = opening
  for (let at = 0; at < rest.length; at += 2) {
    const [name = '', text = '', nextName, nextText = ''] = rest.slice(at, at + 4)
    // Between two wildcards the first place where plain text fits is the best, so no other need ever be tried.
    const isSettled = nextName && PLAIN_TEXT.test(text) && !/^[*+?{]/.test(nextText)
    const step = wildcard(name, at) + text
    source += (name === 'any' ? '(?s)' : '') + (isSettled ? `(?>${step})` : step)
  }
  const compiled = compilePcre(source)
  return new RegExp(compiled, `${compiled.flags}dg`)
}

const placeholderOf = (group: string): string => group.replace(/__\d+$/, '')

/** Throws unless the pattern reads and has each placeholder as often as it may. */
export function checkPattern(pattern: string, counts: Record<string, [least: number, most: number]>): void {
  const names = Array.from(compilePattern(pattern).source.matchAll(/\(\?<(\w+)>/g), ([, group = '']) =>
    placeholderOf(group),
  )
  for (const [name, [least, most]] of Object.entries(counts)) {
    const count = names.filter((other) => other === name).length
    if (count < least) throw new InputError(`it needs a {${name}}`)
    if (count > most)
      throw new InputError(most === 0 ? `{${name}} has no place in it` : `it has more than one {${name}}`)
  }
}

export function withoutScripts(html: string): string {
  return html.replace(SCRIPT, '')
}

export function tighten(html: string): string {
  return html.replace(TIGHT_SPACE, '')
}

/** For each character of `tighten(html)`, its index in `html`. */
function placesOf(html: string): Uint32Array {
  const places = new Uint32Array(html.length + 1)
  let [from, count] = [0, 0]
  for (const { index, 0: space } of html.matchAll(TIGHT_SPACE)) {
    while (from < index) places[count++] = from++
    from += space.length
  }
  while (from <= html.length) places[count++] = from++
  return places
}

/** Patterns are matched with the white space beside tags removed. Captures keep it, or words would run together. */
export function* matchesIn(html: string, pattern: string): Generator<Match> {
  const places = placesOf(html)
  const spanOf = ([start, end]: [number, number]): [number, number] => [
    places[start] ?? 0,
    end > start ? (places[end - 1] ?? 0) + 1 : (places[start] ?? 0),
  ]
  for (const { index, 0: whole, indices } of tighten(html).matchAll(compilePattern(pattern))) {
    const [start, end] = spanOf([index, index + whole.length])
    const all = (name: string): string[] =>
      Object.entries(indices?.groups ?? {}).flatMap(([group, span]) =>
        span && placeholderOf(group) === name ? html.slice(...spanOf(span)) : [],
      )
    yield { all, start, end }
  }
}
