// Tells a random key from words, slugs and release names by its shape alone.

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi
/** What lies between the words of a slug, and is also in the alphabets of base64. */
const SEPARATOR = /[_+-]|%2[bf]|%3d/gi
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g
/** Two consonants that words seldom put side by side, or a rare letter. */
const ODD_PAIR =
  /(?=[jqxz]|.[jqxz]|(?![bcfgp][lr]|[cgpstw]h|[cr]k|ct|[dt]r|ft|ht|l[dfmpt]|m[bp]|n[cdfgktv]|pt|r[bcdfglmnptv]|s[cklmnpt]|tw|.s|(.)\1)[^aeiouy]{2})./g
/** The lengths that sites give their keys. Words run together seldom come to exactly these. */
const KEY_LENGTHS = [32, 40, 64]
export const MIN_KEY_LENGTH = 16

function hasBothCases(text: string): boolean {
  return /[a-z]/.test(text) && /[A-Z]/.test(text)
}

/** True if the case changes, or digits break in, more often than in words joined with capitals. */
function isJumbled(part: string): boolean {
  return hasBothCases(part) && part.length < 3 * (part.match(PIECE)?.length ?? 0)
}

/** True if an unbroken run of letters and digits is a key. */
function isKey(part: string): boolean {
  if (part.length < MIN_KEY_LENGTH) return false
  if (/\d|^[a-f]+$/i.test(part) || isJumbled(part)) return true
  if (KEY_LENGTHS.includes(part.length) && !/^(?:[A-Z][a-z]+)+$/.test(part)) return true
  // The pair that straddles two words says nothing about either.
  const oddPairs = part.match(PIECE)?.flatMap((piece) => piece.toLowerCase().match(ODD_PAIR) ?? []) ?? []
  return oddPairs.length > part.length / 4
}

/** Replaces the keys in a run of letters, digits and separators. A base64 key has separators inside it, and goes whole. */
export function replaceKeys(run: string, mask: string): string {
  const rest = run.replace(UUID, mask)
  const parts = rest.split(SEPARATOR)
  const isMostlyJumbled = parts.filter(isJumbled).join('').length >= parts.join('').length / 2
  if (isMostlyJumbled || parts.some((part) => hasBothCases(part) && isKey(part))) return mask
  return rest.replace(/%[\da-f]{2}|[a-z\d]+/gi, (part) => (isKey(part) ? mask : part))
}
