import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { ItemView } from '../../shared/model/article'
import type { Release } from '../../shared/release/release'
import { writeTitles } from './rules'
import { difference, type Suite, score } from './suite'

/** A file with one case on each line, whose titles are put to `weir inspect` as one feed. */
function releaseSuite<Case>(name: string, faultsOf: (release: Release, expected: Case) => string[]): Suite {
  return {
    name,
    target: 0.95,
    async run(casesDir, profile) {
      const lines = (await readFile(join(casesDir, name), 'utf8')).trim().split('\n')
      const cases: (Case & { title: string })[] = lines.map((line) => JSON.parse(line))
      const feed = await writeTitles(
        profile,
        cases.map(({ title }) => title),
      )
      const { articles } = await profile.json<{ articles: ItemView[] }>('inspect', feed)
      return score(
        cases.map((expected, index) => [expected.title, { expected, release: articles[index]?.release }]),
        async ({ expected, release }) => (release ? faultsOf(release, expected) : ['it was not listed']),
      )
    },
  }
}

export const titleSuite = releaseSuite<{ expect: object }>('titles.jsonl', (release, { expect }) =>
  Object.entries(expect).flatMap(([key, value]) => difference(key, release[key as keyof Release], value)),
)

/** Ignores case, signs and a leading "the". It is not `showKey`, so that the parser does not judge itself. */
function comparable(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^the[^\p{L}\p{N}]+|[^\p{L}\p{N}]/gu, '')
}

export const nameSuite = releaseSuite<{ names: string[]; numbers?: number[] }>(
  'names.jsonl',
  ({ show, aliases, episodes, absolute }, { names, numbers }) => {
    const read = [show, ...aliases]
    const isNamed = read.some((name) => names.map(comparable).includes(comparable(name)))
    const held = episodes.length > 0 ? episodes : absolute
    return [
      ...(isNamed ? [] : difference('the name', read, names)),
      ...(numbers ? difference('the range', held.length > 0 ? [held[0], held.at(-1)] : [], numbers) : []),
    ]
  },
)
