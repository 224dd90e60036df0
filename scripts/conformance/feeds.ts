import { join } from 'node:path'
import type { ItemView } from '../../shared/model/article'
import { difference, readJson, type Suite, score } from './suite'

interface Expected {
  count: number
  title?: string
  first: Record<string, unknown>
}

/** Dates are compared as instants, and titles with white space collapsed. */
function comparable(key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value
  return key === 'published' ? Date.parse(value) : key === 'title' ? value.replace(/\s+/g, ' ').trim() : value
}

export function compare(key: string, got: unknown, expected: unknown): string[] {
  const isWithinAByte =
    key.endsWith('size') && typeof got === 'number' && typeof expected === 'number' && Math.abs(got - expected) <= 1
  return isWithinAByte ? [] : difference(key, comparable(key, got), comparable(key, expected))
}

export function feedSuite(folder: string): Suite {
  return {
    name: folder,
    target: 1,
    async run(casesDir, profile) {
      const cases = await readJson<Record<string, Expected>>(join(casesDir, folder, 'expected.json'))
      return score(Object.entries(cases), async ({ count, title, first }, file) => {
        const feed = await profile.json<{ title: string; articles: ItemView[] }>(
          'inspect',
          join(casesDir, folder, file),
        )
        const fieldOf = (key: string): unknown =>
          key
            .split('.')
            .reduce<unknown>((value, name) => (value as Record<string, unknown> | null)?.[name], feed.articles[0])
        return [
          ...difference('count', feed.articles.length, count),
          ...(title === undefined ? [] : compare('title', feed.title, title)),
          ...Object.entries(first).flatMap(([key, expected]) => compare(key, fieldOf(key), expected)),
        ]
      })
    },
  }
}
