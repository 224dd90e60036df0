const TOKEN = /\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|./gsu
const SPECIAL = /^(?:\\[a-z\d]|\[.+|[.*+?(){}^$])$/isu
/** Square brackets around a word that stands alone, as a release's tags do. */
const TAG = /(?<=^|[\s|(\]^]|\.[*+]|\(\?\w+\))\[(\w[\w .]*\w)\](?=$|[\s|)[$]|\.[*+])/

const either = (parts: string[]): string =>
  parts.length > 1 ? `${parts.slice(0, -1).join(', ')} or ${parts.at(-1)}` : parts.join('')

/** Null unless the alternative is plain text, perhaps tied to the start or the end. */
function describeText(tokens: string[]): string | null {
  const [isAtStart, isAtEnd] = [tokens[0] === '^', tokens.at(-1) === '$']
  const letters = tokens.slice(Number(isAtStart), isAtEnd ? -1 : undefined)
  if (letters.length === 0 || letters.some((token) => SPECIAL.test(token))) return null
  const text = `“${letters.map((token) => token.replace(/^\\/, '')).join('')}”`
  if (isAtStart) return isAtEnd ? `nothing but ${text}` : `${text} at the start`
  return isAtEnd ? `${text} at the end` : text
}

/** What a valid PCRE pattern looks for, to follow "with" or "without". */
export function describePattern(pattern: string, flags = ''): string {
  const [, inline = '', rest = ''] = /^(\(\?i\))?(.*)$/s.exec(pattern) ?? []
  const alternatives: string[][] = [[]]
  for (const [token] of rest.matchAll(TOKEN)) {
    if (token === '|') alternatives.push([])
    else alternatives.at(-1)?.push(token)
  }
  const texts = alternatives.flatMap((tokens) => describeText(tokens) ?? [])
  if (texts.length < alternatives.length || flags.includes('x')) return `a match for ${pattern}`
  const hasCase = rest.toLowerCase() !== rest.toUpperCase()
  return `${either(texts)}${hasCase ? (inline || flags.includes('i') ? ' (in any case)' : ' (case-sensitive)') : ''}`
}

/** Says what `[1080p]` really means, since whoever types it nearly always wants the text. */
export function tagCaution(pattern: string): string | null {
  const [tag, inside = ''] = TAG.exec(pattern) ?? []
  const characters = [...new Set(inside)]
  // "[123]" and "[Kk]" are meant as choices.
  const isChoice = /^\d+$/.test(inside) ? characters.length === inside.length : /^(.)\1$/i.test(inside)
  if (!tag || isChoice) return null
  const listed = either(characters.map((character) => (character === ' ' ? 'a space' : character)))
  return `${tag} means any one of the characters ${listed}. For the text itself, write \\[${inside}\\]`
}
