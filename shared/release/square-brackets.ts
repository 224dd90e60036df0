import { couldBeName, isDescription, isLatin, isQualifier, isRemark, OTHER_SCRIPT } from './name-notes'

const SQUARE = /\[([^[\]]*)\]?/g
/** "April's new shows", which Chinese groups put in front of a name. */
const SCHEDULE =
  /★?(?:\d{2,4}年)?[\d一四七十]{1,2}月新?番★?|★\d{0,4}年?[春夏秋冬]?(?:新番|日[剧劇])★|(?<![a-z])★|★(?![a-z])/gi
const STARRED_FILM = /★([剧劇][场場]版)★?/
const GROUP = /(?:subs?|raws?|team|studios?|[社屋])$/i

/** The texts that may hold names. Chinese groups bracket every field, the names included, and others only notes. */
export function readSquareBrackets(written: string, notes: string[]): string[] {
  const text = written.replace(STARRED_FILM, '[$1]').replace(SCHEDULE, ' ')
  if (!text.includes('[')) return [text]
  const bare = text.replace(SQUARE, ' ')
  const isNameOutside = /[\p{L}\d]/u.test(bare) && !isDescription(bare)
  const fields: string[] = []
  const outside = text.replace(SQUARE, (whole, field: string, index: number) => {
    if (/^ *(?:\n|$)/.test(field)) return ' '
    const [before, after] = [text.slice(Math.max(0, index - 2), index), text.slice(index + whole.length)]
    const isAmongWords = /\p{L} $/u.test(before) && /^ \p{L}/u.test(after)
    if (isDescription(field)) notes.push(field)
    else if (!isNameOutside) fields.push(field)
    else if (isQualifier(field) || (isAmongWords && !isRemark(field))) return ` ${field} `
    else (whole.endsWith(']') && index > 0 && isTranslation(field, bare) ? fields : notes).push(field)
    return ' '
  })
  if (isNameOutside) return [outside, ...fields]
  notes.push(outside)
  return fields.length > 1 ? namesAmong(fields, notes) : fields
}

function isTranslation(field: string, name: string): boolean {
  const differs = isLatin(field)
    ? field.includes(' ') && !/[a-z]{2}/i.test(name)
    : isLatin(name) && OTHER_SCRIPT.test(field)
  return differs && couldBeName(field)
}

/** Beside the names stand second groups, sites and arcs. The names come in order: the Chinese, then the Latin. */
function namesAmong(fields: string[], notes: string[]): string[] {
  const names: string[] = []
  for (const [at, field] of fields.entries()) {
    const previous = names.at(-1)
    const isWord = !/[ /]/.test(field.trim())
    const hasLatin = names.some(isLatin)
    const isOutOfOrder = isLatin(field)
      ? isWord && (hasLatin || at === 0)
      : hasLatin && names.some((name) => !isLatin(name))
    const isOfRelease =
      (isWord && isRemark(field)) || (at === 0 && GROUP.test(field) && (isLatin(field) || fields.length > 2))
    if (previous && !field.includes('/') && isQualifier(field) && isLatin(field) === isLatin(previous)) {
      names[names.length - 1] = `${previous} ${field}`
    } else (isOutOfOrder || isOfRelease ? notes : names).push(field)
  }
  return names.length > 0 ? names : fields.slice(0, 1)
}
