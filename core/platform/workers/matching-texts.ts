import type { WorkerPool } from './worker-pool'

const TEXTS_IN_A_GROUP = 50

/** For each of a user's patterns, the indexes of the texts that it matches; null for one that ran away. */
export async function matchingTexts(
  workers: WorkerPool,
  patterns: RegExp[],
  texts: string[],
): Promise<(number[] | null)[]> {
  const groups = Array.from({ length: Math.ceil(texts.length / TEXTS_IN_A_GROUP) }, (_, group) =>
    texts.slice(group * TEXTS_IN_A_GROUP, (group + 1) * TEXTS_IN_A_GROUP).join('\0'),
  )
  const answers = await workers.run('testPatterns', { patterns, groups })
  return answers.map(
    (hits) => hits?.flatMap((found, group) => found.map((at) => group * TEXTS_IN_A_GROUP + at)) ?? null,
  )
}
