import { LANGUAGE } from './languages'
import { anyOf, END, NOT_LATIN, pattern, phrases, START, YEAR } from './patterns'
import { isOnlyTags } from './tag-words'

// What may stand beside a show's name without being another name for it.

/** A country's version of a show, which is another show. */
const REGION = pattern()`^${phrases(`
  u k, u s a?, au, aus, nz, ca, za, ie, nl, be, de, fr, es, it, se, no, dk, fi, br, mx, in, jp, kr, cn, australia, canada,
  new zealand, south africa, (?:south )?korea, ireland, india, brazil, mexico, france, germany, spain, italy, japan, china,
  sweden, norway, denmark, netherlands, belgium, united (?:states|kingdom), great britain`)}\.?$`

/** Words of a spin-off, arc or remake. */
const SUBTITLE = pattern()`${START}${phrases(`
  side stor(?:y|ies), spin off, gaiden, mini, chibi, petit, shorts?, arc, hen, saga, chapter, part, cour, remake, reboot,
  live action, after show, prequel, sequel, final season, the animation`)}${END}|(?:[篇編章]|外[传傳伝])$`

/** Words of a remark by whoever made or posted the release. */
const REMARK = pattern()`${START}(?:${LANGUAGE}|${anyOf(`
  \\w*(?:sub|raw|rip|dub|encode)s? sub(?:bed|titles?) dubbed audio video team studios? anime version ver edition cut fix(?:ed)?
  weekly batch complete re-?upload(?:ed)? request(?:ed)? seed(?:ing)? finale premiere episodes? seasons? series quality size
  bits? hevc uncensored censored ongoing airing simulcast updated? corrected translat\\w+ lyrics commentary docu\\w+ miniseries
  netflix amazon prime hulu disney hbo crunchyroll funimation hidive bilibili baha bbc itv nhk at-x tv www com org net
  movies films shows \\w+tv фильмы сериалы аниме мультфильмы? торрент озвучка перевод версия серии сериал`)})${END}|字幕|[汉漢]化|[压壓][制製]|招募|搬[运運]|[转轉][载載]|[发發][布佈]|地[区區]|[组組版]$|新番|[僅仅]限`

const CATEGORY =
  /^(?:[国國日美韩韓港台泰英][产產]?(?:漫|[剧劇]|影|[动動][画畫漫])|[动動][画畫漫]片?|[电電]影|[连連][载載]|特[摄攝]|アニメ|[全共]?[\d ]+[集话話]?全?)$/
const FACTS = pattern()`^(?:${YEAR}(?: ?[-,/].*)?|18[89]\d|[\d.]+ ?[kmg]i?b|[\d .-]+)$`

export const OTHER_SCRIPT = pattern()`[${NOT_LATIN}]`

export function isLatin(name: string): boolean {
  return /[a-z]{2}/i.test(name) && !OTHER_SCRIPT.test(name)
}

/** Whether the text describes the release, and so is dropped from a name. */
export function isDescription(text: string): boolean {
  const lower = text.toLowerCase().trim()
  return FACTS.test(lower) || CATEGORY.test(lower) || isOnlyTags(text)
}

/** Whether the text tells one show from another of that name, and so stays in the name. */
export function isQualifier(text: string): boolean {
  return isRegion(text) || SUBTITLE.test(text.toLowerCase().trim())
}

export function isRegion(text: string): boolean {
  return REGION.test(text.toLowerCase().trim())
}

export function isRemark(text: string): boolean {
  return REMARK.test(text.toLowerCase().trim())
}

/** Whether text that is set apart in a title could be a name. */
export function couldBeName(text: string): boolean {
  return /\p{L}/u.test(text) && !isDescription(text) && !isQualifier(text) && !isRemark(text)
}
