const MAX_DEPTH = 32
const HEAD = /[dle]|i-?\d+(?:\.\d+)?e|(\d+):/y

/**
 * Whether the data starts with one whole bencoded dictionary. Untrusted data must pass this before the `bencode`
 * package sees it: the package takes a cut-off string for a short one, and loops for ever on a negative length.
 */
export function startsWithDictionary(data: Buffer): boolean {
  const text = data.toString('latin1')
  if (!text.startsWith('d')) return false
  let depth = 0
  HEAD.lastIndex = 0
  do {
    const [head, length] = HEAD.exec(text) ?? []
    if (!head) return false
    if (length) HEAD.lastIndex += Math.min(Number(length), text.length)
    else if (head === 'e') depth--
    else if (head.length === 1 && ++depth > MAX_DEPTH) return false
  } while (depth > 0)
  return true
}
