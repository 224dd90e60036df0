import type { Span } from './fold'
import type { Word } from './words-syntax'

/** Looks for one word or phrase in folded text. */
export interface Search {
  test(folded: string): boolean
  spans(folded: string): Span[]
  /** Pieces of plain text that every match contains. */
  literals: string[]
}

const SEPARATOR = '[\\s._]'
const SEPARATORS = new RegExp(`${SEPARATOR}+`, 'g')
// Takes a run of separators whole or not at all, which leaves nothing to backtrack over.
const GAP = `(?<!${SEPARATOR})${SEPARATOR}+(?!${SEPARATOR})`
// Scripts written without spaces have no word edges to ask for.
const UNSPACED = '[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}]'
const LETTER = `(?!${UNSPACED})[\\p{L}\\p{N}\\p{M}]`
const INSIDE_WORD = new RegExp(`(?<=${LETTER})${LETTER}`, 'uy')

export function searchFor({ kind, text }: Word): Search {
  const phrase = kind === 'phrase' ? text.replace(SEPARATORS, ' ').trim() : ''
  if (phrase) return wildcardSearch(phrase, true)
  return /[*?]/.test(text) ? wildcardSearch(text, false) : plainSearch(text)
}

function plainSearch(text: string): Search {
  return {
    literals: [text],
    test: (folded) => folded.includes(text),
    spans(folded): Span[] {
      const spans: Span[] = []
      for (let at = folded.indexOf(text); at >= 0; at = folded.indexOf(text, at + text.length)) {
        spans.push([at, at + text.length])
      }
      return spans
    },
  }
}

/** The text between two stars. */
interface Piece {
  pattern: RegExp
  startsWord: boolean
  endsWord: boolean
}

/** Takes the earliest place for each piece in turn. A later place never helps, so nothing is tried twice. */
function wildcardSearch(text: string, wholeWords: boolean): Search {
  const literals = text.split(/[*? ]/).filter(Boolean)
  const longest = literals.reduce((best, literal) => (literal.length > best.length ? literal : best), '')
  const pieces = text.split('*').flatMap((piece, index, all): Piece[] => {
    if (!piece) return []
    const source = piece
      .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
      .replaceAll('?', '.')
      .replaceAll(' ', GAP)
    const startsWord = wholeWords && index === 0
    return [{ pattern: new RegExp(source, 'gsu'), startsWord, endsWord: wholeWords && index === all.length - 1 }]
  })

  function endOfMatch(folded: string, from: number, spans?: Span[]): number {
    let at = from
    for (let index = 0; index < pieces.length && at >= 0; index++) {
      at = endOfPiece(pieces[index] as Piece, folded, at, spans)
    }
    return at
  }

  return {
    literals,
    test: (folded) => folded.includes(longest) && endOfMatch(folded, 0) >= 0,
    spans(folded): Span[] {
      const spans: Span[] = []
      for (let at = 0; pieces.length > 0 && at >= 0; ) {
        const complete = spans.length
        at = endOfMatch(folded, at, spans)
        if (at < 0) spans.length = complete
      }
      return spans
    },
  }
}

function endOfPiece({ pattern, startsWord, endsWord }: Piece, folded: string, from: number, spans?: Span[]): number {
  pattern.lastIndex = from
  if (!startsWord && !endsWord && !spans) return pattern.test(folded) ? pattern.lastIndex : -1
  for (let match = pattern.exec(folded); match; match = pattern.exec(folded)) {
    const end = pattern.lastIndex
    if (!(startsWord && isInsideWord(folded, match.index)) && !(endsWord && isInsideWord(folded, end))) {
      spans?.push([match.index, end])
      return end
    }
    pattern.lastIndex = match.index + ((folded.codePointAt(match.index) as number) > 0xffff ? 2 : 1)
  }
  return -1
}

function isInsideWord(folded: string, at: number): boolean {
  INSIDE_WORD.lastIndex = at
  return INSIDE_WORD.test(folded)
}
