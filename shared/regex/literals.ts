const TOKEN = /\\(?:[pPu]\{[^}]*\}|k<[^>]*>|u\w{4}|x\w\w|c\w|\d+|.)|\[(?:\\.|[^\]\\])*\]|\{[\d,]*\}|./gsu
const MIN_LENGTH = 2

/**
 * Words, in lower case and longest first, that every text the pattern matches holds once it is folded. Looking for them
 * first rules out nearly every title without running the pattern. It may miss some, but gives no wrong one.
 */
export function requiredLiterals({ source }: RegExp): string[] {
  const runs = ['']
  let depth = 0
  for (const [token] of source.matchAll(TOKEN)) {
    depth += Number(token === '(') - Number(token === ')')
    if (depth === 0 && token === '|') return []
    if (depth === 0 && /^[a-z\d]$/i.test(token)) runs[runs.length - 1] += token.toLowerCase()
    else runs.push('')
  }
  // A run's last letter may be optional, or take an accent from what follows, and so counts for nothing.
  const sure = runs.map((run) => run.slice(0, -1)).filter((run) => run.length >= MIN_LENGTH)
  return sure.sort((a, b) => b.length - a.length)
}
