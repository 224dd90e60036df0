/** A word of a plain-mode rule. */
export interface Wildcard {
  kind: 'word' | 'phrase'
  /** As typed, without a phrase's quotes. */
  text: string
  /** The same as a regular expression. */
  pattern: string
  /** It has a set of characters, which Weir's words cannot say. */
  hasSet: boolean
  /** Where Weir reads the word as its author meant it, and qBittorrent did not. */
  remarks: string[]
}

const WORD = /(?<!\S)"\s*([^"\s][^"]*)"(?!\S)|\S+/g
const PIECE = /\[([!^]?\]?[^\]]*)\]|./gsu
const ONLY_RANGES = /^(?:\d-\d|[a-z]-[a-z]|[A-Z]-[A-Z]|[^\p{L}\p{N}])+$/u
const LONGEST_SET_OF_LETTERS = 3

function literal(character: string): string {
  return character.replace(/[\\^$.+()[\]{}|*?]/, '\\$&')
}

function patternOf(character: string): string {
  return { '*': '.*', '?': '.' }[character] ?? literal(character)
}

/** qBittorrent reads every bracket as a set, so that a pasted tag such as [GroupName] matches nearly any title. */
function isSet(inside: string, before: string, after: string): boolean {
  if (/^[!^]./.test(inside) || ONLY_RANGES.test(inside)) return true
  if (/\p{sc=Han}/u.test(inside)) return false
  const neighbours = [before, after].filter((one) => one && one !== '*' && (inside.length <= 2 || !/[[\]]/.test(one)))
  const members = [...inside.replaceAll('-', '')]
  if (neighbours.length === 0 || members.length === 0 || new Set(members).size < members.length) return false
  return neighbours.length === 2 || members.length <= LONGEST_SET_OF_LETTERS || !/\p{L}/u.test(inside)
}

function readWord(text: string): Wildcard {
  const word: Wildcard = { kind: 'word', text, pattern: '', hasSet: false, remarks: [] }
  for (const { 0: piece, 1: inside, index } of text.matchAll(PIECE)) {
    if (inside !== undefined && isSet(inside, text.charAt(index - 1), text.charAt(index + piece.length))) {
      word.hasSet = true
      word.pattern += `[${inside.replace(/^!(?=.)/, '^').replace(/[\\[\]]/g, '\\$&')}]`
      if (/^!./.test(inside))
        word.remarks.push(`${piece} means any character but these, as in newer qBittorrent builds`)
      continue
    }
    word.pattern += [...piece].map(patternOf).join('')
    if (inside !== undefined)
      word.remarks.push(`${piece} is looked for as written; qBittorrent took any one of its letters`)
    if (piece === '[') word.remarks.push('an unclosed [ is looked for as written; in qBittorrent it matched nothing')
    if (piece === '\\') word.remarks.push('a backslash is looked for as written')
  }
  return word
}

function readPhrase(text: string): Wildcard {
  const words = text.split(/[\s._]+/).filter(Boolean)
  const body = words.map((word) => [...word].map(patternOf).join('')).join('[\\s._]+')
  return {
    kind: 'phrase',
    text,
    pattern: `(?<![\\p{L}\\p{N}])${body}(?![\\p{L}\\p{N}])`,
    hasSet: false,
    remarks: [`"${text}" is a whole phrase; qBittorrent looked for the quotation marks too`],
  }
}

/** A title has to have every word of one alternative. An alternative may be empty. */
export function readWildcards(text: string): Wildcard[][] {
  return text
    .split('|')
    .map((alternative) =>
      Array.from(alternative.matchAll(WORD), ([word, phrase]) =>
        phrase && /[\p{L}\p{N}]/u.test(phrase) ? readPhrase(phrase.trim()) : readWord(word),
      ),
    )
}
