import { languagesIn } from '../../release/languages'

export const SUBTITLE = /\.(srt|ass|ssa|vtt|sub|idx|sup)$/i
const FLAGS = ['forced', 'sdh', 'cc']
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz']

let codes: Map<string, string> | undefined

/** Two-letter codes, by themselves and by their languages' English names. */
function knownCodes(): Map<string, string> {
  const names = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' })
  const current = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).filter(
    (code) => names.of(code) && new Intl.Locale(code).language === code,
  )
  return new Map(current.flatMap((code) => [code, names.of(code)?.toLowerCase() ?? ''].map((key) => [key, code])))
}

function codeOf(word: string): string | undefined {
  codes ??= knownCodes()
  const standard = /^[a-z]{3}$/.test(word) ? new Intl.Locale(word).language : word
  return codes.get(languagesIn(word)[0] ?? standard)
}

/** What follows the video's name in a subtitle's, such as ".en.forced". `label` is how its own name ends. */
export function subtitleTags(label: string): string {
  const words = label.toLowerCase().match(/\p{L}+/gu) ?? []
  const flags = FLAGS.filter((flag) => words.slice(-2).includes(flag))
  const [last = '', beforeLast = ''] = words.filter((word) => !flags.includes(word)).reverse()
  // "pt-BR" ends with a country, and "English.HI" with a note for the hard of hearing.
  const isQualified = last.length === 2 && (/[a-z]{2}-[A-Z]{2}\b/.test(label) || last === 'hi')
  const code = (isQualified && codeOf(beforeLast)) || codeOf(last)
  return [...(code ? [code] : []), ...flags].map((tag) => `.${tag}`).join('')
}
