import type { Span } from '../util/fold'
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
  /** The plain text it starts with, which says where to try the pattern. */
  lead: string
  pattern: RegExp
  startsWord: boolean
  endsWord: boolean
}

/** Takes the earliest place for each piece in turn. A later place never helps, so nothing is tried twice. */
function wildcardSearch(text: string, wholeWords: boolean): Search {
  const literals = text.split(/[*? ]/).filter(Boolean)
  const longest = literals.reduce((best, literal) => (literal.length > best.length ? literal : best), '')
  // Turns most titles away early. The search itself starts by looking for a leading literal.
  const required = text.startsWith(longest) ? '' : longest
  const pieces = text.split('*').flatMap((piece, index, all): Piece[] => {
    if (!piece) return []
    const source = piece
      .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
      .replaceAll('?', '.')
      .replaceAll(' ', GAP)
    const startsWord = wholeWords && index === 0
    const endsWord = wholeWords && index === all.length - 1
    return [{ lead: piece.split(/[? ]/)[0] as string, pattern: new RegExp(source, 'suy'), startsWord, endsWord }]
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
    test: (folded) => (!required || folded.includes(required)) && endOfMatch(folded, 0) >= 0,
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

function endOfPiece(piece: Piece, folded: string, from: number, spans?: Span[]): number {
  const { lead, pattern } = piece
  for (let at = folded.indexOf(lead, from); at >= 0 && at < folded.length; at = folded.indexOf(lead, at + 1)) {
    if (piece.startsWord && isInsideWord(folded, at)) continue
    pattern.lastIndex = at
    if (!pattern.test(folded) || (piece.endsWord && isInsideWord(folded, pattern.lastIndex))) continue
    spans?.push([at, pattern.lastIndex])
    return pattern.lastIndex
  }
  return -1
}

function isInsideWord(folded: string, at: number): boolean {
  if (at === 0 || at === folded.length) return false
  if (isAsciiBreak(folded.charCodeAt(at - 1)) || isAsciiBreak(folded.charCodeAt(at))) return false
  INSIDE_WORD.lastIndex = at
  return INSIDE_WORD.test(folded)
}

/** Folded text has no capitals, so this is all the ASCII below “a” but the digits. */
const isAsciiBreak = (code: number): boolean => code < 0x30 || (code > 0x39 && code < 0x61)
