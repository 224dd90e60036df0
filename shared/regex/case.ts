const LAST_CASED = 0x1e943
let cased: string | undefined

/** Every character that has another case, bar the iota subscript, an accent that would count as a letter. */
function casedCharacters(): string {
  if (cased === undefined) {
    let all = ''
    for (let codePoint = 0; codePoint <= LAST_CASED; codePoint++) all += String.fromCodePoint(codePoint)
    cased = all.replace(/\P{Changes_When_Casemapped}|\u0345/gu, '')
  }
  return cased
}

const known = new Map<string, string>()
const MAX_KNOWN = 1000

/** The characters that the class `[body]` gains when case is ignored. */
export function otherCases(body: string): string {
  let gained = known.get(body)
  if (gained === undefined) {
    const members = casedCharacters().match(new RegExp(`[${body}]`, 'giu')) ?? []
    gained = members.join('').replace(new RegExp(`[${body}]`, 'gu'), '')
    if (known.size >= MAX_KNOWN) known.clear()
    known.set(body, gained)
  }
  return gained
}
