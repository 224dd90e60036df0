import { createContext, Script } from 'node:vm'

/** For a few hundred titles, which any sane expression gets through in a millisecond or two. */
const DEADLINE_MS = 1000

export interface PatternTest {
  patterns: RegExp[]
  /** Groups of texts, each joined with NUL, which no text from a feed holds. */
  groups: string[]
}

/** For each group, the indexes of the texts that match. Null if the pattern ran away. */
export type PatternHits = number[][] | null

const context = createContext({ work: null })
const script = new Script('work()')

/** False if `work` was stopped. */
export function finishesInTime(work: () => void, timeout = DEADLINE_MS): boolean {
  context.work = work
  try {
    script.runInContext(context, { timeout })
    return true
  } catch (error) {
    const isRunaway =
      error instanceof RangeError || (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
    if (isRunaway) return false
    throw error
  } finally {
    context.work = null
  }
}

function hitsOf(pattern: RegExp, groups: string[][]): PatternHits {
  const hits: number[][] = []
  const carryOn = (): void => {
    for (const texts of groups.slice(hits.length)) {
      const found: number[] = []
      for (let index = 0; index < texts.length; index++) if (pattern.test(texts[index] as string)) found.push(index)
      hits.push(found)
    }
  }
  // The deadline is for getting anywhere, so an honest pattern over very many titles is not taken for a runaway.
  for (let done = 0; !finishesInTime(carryOn); done = hits.length) if (hits.length - done < 10) return null
  return hits
}

export function testPatterns({ patterns, groups }: PatternTest): PatternHits[] {
  const texts = groups.map((group) => group.split('\0'))
  return patterns.map((pattern) => hitsOf(pattern, texts))
}

/** Where the pattern first matches in each text, for highlighting. */
export function locatePattern({ pattern, texts }: { pattern: RegExp; texts: string[] }): [number, number][][] {
  const spans: [number, number][][] = []
  finishesInTime(() => {
    for (const match of texts.map((text) => pattern.exec(text))) {
      spans.push(match?.[0] ? [[match.index, match.index + match[0].length]] : [])
    }
  })
  return spans
}
