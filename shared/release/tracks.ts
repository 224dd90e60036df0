import { LANGUAGE, LANGUAGE_OR_CODE, languagesIn } from './languages'
import { END, pattern, START } from './patterns'

export interface Tracks {
  dub: string | null
  isMultiAudio: boolean
  subtitles: string[]
}

const SUB = '(?:sub(?:s|bed|titles?)?)'
const SUBTITLED = pattern(
  'g',
)`${START}(?:(${LANGUAGE_OR_CODE}|multi(?:ple)?)[ .-]?${SUB}|${SUB}[ .-]?(${LANGUAGE_OR_CODE}))${END}`
const SPOKEN = pattern('g')`${START}${LANGUAGE}${END}`
const DUBBED = pattern()`${START}dub(?:bed)?${END}`
const MULTI = pattern()`${START}(?:dual|multi|(?<!web[ .-])dl)${END}`
const ORIGINAL = new Set(['english', 'japanese', 'korean', 'chinese'])

/** Reads the languages of sound and subtitles from a title's tags. */
export function readTracks(tags: string): Tracks {
  const subtitles: string[] = []
  const sound = tags.replace(SUBTITLED, (_, before, after) => {
    subtitles.push(languagesIn(before ?? after)[0] ?? 'multi')
    return ' '
  })
  if (/\bvostfr\b/.test(tags)) subtitles.push('french')
  if (/\b(?:chs|cht|big5)\b|[简簡繁]/.test(tags)) subtitles.push('chinese')
  if (/\braw\b/.test(tags)) subtitles.push('none')
  const foreign = languagesIn((sound.match(SPOKEN) ?? []).join(' ')).find((language) => !ORIGINAL.has(language))
  return {
    dub: foreign ?? (DUBBED.test(sound) ? 'english' : null),
    isMultiAudio: MULTI.test(sound),
    subtitles: [...new Set(subtitles)],
  }
}
