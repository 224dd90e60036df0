import { anyOf, END, pattern, START } from './patterns'

/** Each language's spellings. Those in `CODES` are other things too, so they count only beside a word such as "subs". */
const SPELLINGS: Record<string, string> = {
  english: 'english eng anglais англ(?:ийск[а-я]{2})?',
  german: 'german ger deu deutsch swissgerman',
  french: 'french truefrench fre fra fran[cç]ais vf[fqib2]? vof',
  spanish: 'spanish spa(?:-la)? esp espa[nñ]ol castellano latino',
  italian: 'italian ita italiano',
  portuguese: 'portuguese portugu[eê]s por-br pt-?br pt-pt brazilian',
  russian: 'russian rus рус(?:ск[а-я]{2})?',
  ukrainian: 'ukrainian ukr укр',
  polish: 'polish pol polski',
  czech: 'czech cze',
  hungarian: 'hungarian hun',
  dutch: 'dutch flemish',
  swedish: 'swedish swe',
  danish: 'danish',
  norwegian: 'norwegian',
  finnish: 'finnish',
  romanian: 'romanian',
  greek: 'greek',
  turkish: 'turkish t[uü]rk[cç]e',
  arabic: 'arabic',
  hebrew: 'hebrew heb',
  hindi: 'hindi hin',
  tamil: 'tamil',
  telugu: 'telugu',
  thai: 'thai',
  vietnamese: 'vietnamese viet',
  indonesian: 'indonesian indo',
  japanese: 'japanese jpn jap',
  korean: 'korean kor',
  chinese: 'chinese mandarin cantonese',
}

const CODES: Record<string, string> = {
  english: 'en',
  german: 'de',
  french: 'fr',
  spanish: 'es',
  italian: 'it',
  portuguese: 'pt|por',
  russian: 'ru',
  polish: 'pl',
  czech: 'cz',
  dutch: 'nl',
  danish: 'dk|dan',
  norwegian: 'nor',
  romanian: 'ro',
  arabic: 'ara',
  japanese: 'jp|ja',
  chinese: 'zh|chi|ch[st]',
  swedish: 'sv',
  turkish: 'tr',
}

const ROWS = Object.entries(SPELLINGS).map(([language, words]) => ({
  language,
  word: pattern()`^(?:${anyOf(words)}|${CODES[language] ?? language})$`,
}))

export const LANGUAGE_NAMES = Object.keys(SPELLINGS)
export const LANGUAGE = anyOf(Object.values(SPELLINGS).join(' '))
export const LANGUAGE_OR_CODE = `(?:${LANGUAGE}|${Object.values(CODES).join('|')})`
const WORDS = pattern('g')`${START}${LANGUAGE_OR_CODE}${END}`

/** The languages that the text names, as lower-case English words. */
export function languagesIn(text: string): string[] {
  if (!text) return []
  return (text.match(WORDS) ?? []).flatMap((found) => ROWS.find(({ word }) => word.test(found))?.language ?? [])
}
