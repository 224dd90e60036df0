import { LANGUAGE, LANGUAGE_OR_CODE, languagesIn } from './languages'
import { anyOf, END, pattern, phrases, reader, START, spellings } from './patterns'
import type { Title } from './title'

/** The languages of a release's sound and subtitles. */
export interface Tracks {
  dub: string | null
  isMultiAudio: boolean
  subtitles: string[]
}

const SUB = '(?:(?:soft|hard)[ .-]?)?(?:sub(?:s|bed|titles?|forced)?|napisy|titulky|субтитры)'
const DUB = anyOf('dub(?:s|bed)? dabing dubbing dublaj')
const MANY = anyOf('multi(?:ple)?\\d{0,2} dual tri(?:ple)?')
const LIST = `${LANGUAGE_OR_CODE}(?:[ .,+&/-]{1,3}${LANGUAGE_OR_CODE}${END}){0,20}`
const JOINED_LIST = `${LANGUAGE_OR_CODE}(?: ?[,+&/] ?${LANGUAGE_OR_CODE}){0,20}`

/** Single words that say both that there are subtitles and in which language. */
const SUBTITLE_WORDS: [string, string][] = [
  ['french', 'vost(?:fr)?|stfr'],
  ['english', 'vosta|vosten|esubs?'],
  ['spanish', 'vose|subtitulad[oa]'],
  ['portuguese', 'legendad[oa]'],
  ['german', 'omu'],
  ['chinese', 'ch[st]|big5|(?<![\\d.] ?)gb|jp[st]c'],
  ['multi', 'msubs?|nordic'],
  ['none', 'raw'],
]
const DUB_WORDS: [string, string][] = [
  ['french', 'truefrench|vf[fqib2]?|vof'],
  ['portuguese', 'dublad[oa]'],
  ['polish', 'lektor'],
  ['russian', '[mda]vo|дубляж|дублированный|дб|[пл][мдо]'],
]

const SUBTITLE_WORD = `(?:${spellings(SUBTITLE_WORDS)})`
/** Phrases about tracks that no name ends in. */
export const TRACK_TAG = `(?:(?:${LANGUAGE_OR_CODE}|${MANY})[ .-]?(?:${SUB}|${DUB}|audios?|áudio|dl)|(?:${SUB}|${DUB})[ .-]?${LANGUAGE_OR_CODE}|${phrases(`
  vost(?:fr|a|en), vose, [em]subs?, subtitulad[oa], legendad[oa], dublad[oa], truefrench, vf[fqi2], dubbed, subbed,
  (?:hard|soft)subs?, ch[st], big5, jp[st]c, pt br, дубляж, дб, п[мд], л[мд]`)})`
/** Words about tracks that may also be a name's. */
export const TRACK_WORD = `(?:${LANGUAGE}|${SUB}|${DUB}|${MANY}|${SUBTITLE_WORD}|audio|dl|v[of]|[mda]vo|lektor|pl|cz)`

const DUBBED = pattern(
  'g',
)`${START}(?:(${JOINED_LIST})[ .-]?(${DUB}|audios?)${END}|(${DUB})[ .:-]{0,2}(${JOINED_LIST})${END}(?![ .-]?${SUB}))`
const SUBTITLED_AFTER = pattern('g')`${START}(?<!${MANY}[ .-])${SUB}[ .:(-]{0,3}(${LIST})${END}`
const SUBTITLED_BEFORE = pattern('g')`${START}(${JOINED_LIST})[ .-]?${SUB}${END}`
// Some groups list every language after saying that there are several.
const SUBTITLED_IN_MANY = pattern(
  'g',
)`${START}${MANY}[ .-]?${SUB}${END}(?:\] ?\[[\da-f]{8}\](?:\.mkv)?)?((?:[\] [(,:]{1,3}${LANGUAGE_OR_CODE}${END}){2,30})?`
const SUBTITLED_IN_A_WORD = pattern('g')`${START}${SUBTITLE_WORD}${END}`
const CHINESE_SUBTITLES = /[简簡繁][简簡繁体體中日英]{0,4}|中[日英]?(?:文?字|[双雙][语語字])/g
const CHINESE_DUB = /[中国國台粤粵]配|中文配音/
const SPOKEN = pattern(
  'g',
)`${START}(?:${LANGUAGE}|pl|cz)${END}|(?<=[[+])${LANGUAGE_OR_CODE}(?=\+)|(?<=\+)${LANGUAGE_OR_CODE}${END}`
const BARE_DUB = pattern()`${START}${DUB}${END}`
const SEVERAL_SOUNDS = pattern()`${START}(?:${MANY}(?:[ .-]?(?:audios?|lang|${DUB}))?|(?<!web[ .-])dl|[2-9]audios?)${END}|\+ ?(?:original|оригинал|vo\b)|\bvo ?\+|[国國粤粵][粤粵英日]{1,2}[双雙三]|[双雙多]音[轨軌]`
// These spare most titles the long patterns above.
const ANY_DUB = /d[ua]b|audio/
const ANY_SUB = /sub|napisy|titulky|субт/
const CYRILLIC = /[а-я]/

const readSubtitleWord = reader(SUBTITLE_WORDS)
const readDubWord = reader(DUB_WORDS)

/** Named alone, these are most often the language that a show was made in. */
const ASIAN = new Set(['japanese', 'korean', 'chinese'])
const isForeign = (language: string): boolean => language !== 'english' && !ASIAN.has(language)

export function readTracks(title: Title, tags: string): Tracks {
  const dubbed: string[] = []
  const spoken: string[] = []
  const undubbed = !ANY_DUB.test(tags)
    ? tags
    : tags.replace(DUBBED, (_, before, word, wordFirst, after) => {
        const languages = languagesIn(before ?? after)
        const isDub = wordFirst || !word.startsWith('audio')
        spoken.push(...languages)
        // English sound is a dub only where the show is an anime.
        dubbed.push(...languages.filter((one) => (isDub ? one !== 'japanese' : title.fansub && one === 'english')))
        return '|'
      })
  const { subtitles, sound } = readSubtitles(undubbed)
  spoken.push(...languagesIn(sound.match(SPOKEN)?.join(' ') ?? ''))
  const bareDub = BARE_DUB.test(sound) ? (CYRILLIC.test(title.lower) ? 'russian' : 'english') : null
  return {
    dub: dubbed[0] ?? spoken.find(isForeign) ?? readDubWord(sound) ?? (CHINESE_DUB.test(tags) ? 'chinese' : bareDub),
    isMultiAudio: new Set(spoken).size > 1 || SEVERAL_SOUNDS.test(sound) || /dual[ .-]?[aá]udio/.test(tags),
    subtitles,
  }
}

/** `sound` is what is left of the tags without the words about subtitles. */
function readSubtitles(tags: string): { subtitles: string[]; sound: string } {
  const found: string[] = []
  const take = (...languages: (string | null)[]): string => {
    found.push(...languages.filter((language) => language !== null))
    return '|'
  }
  const listed = !ANY_SUB.test(tags)
    ? tags
    : tags
        .replace(SUBTITLED_IN_MANY, (_, list = '') => take('multi', ...languagesIn(list)))
        .replace(SUBTITLED_AFTER, (_, list) => take(...languagesIn(list)))
        .replace(SUBTITLED_BEFORE, (_, list) => take(...languagesIn(list)))
  const sound = listed
    .replace(SUBTITLED_IN_A_WORD, (word) => take(readSubtitleWord(word)))
    .replace(CHINESE_SUBTITLES, () => take('chinese'))
  const named = [...new Set(found)]
  return { subtitles: named.length > 1 ? named.filter((language) => language !== 'none') : named, sound }
}
