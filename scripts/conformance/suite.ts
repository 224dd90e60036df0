import { readFile } from 'node:fs/promises'
import type { Profile } from '../../e2e/support/profile'

export interface Score {
  total: number
  /** One line for each case that came out wrong. */
  failures: string[]
}

/** A set of cases with right answers, put to the built `weir` command. */
export interface Suite {
  name: string
  /** The share that must be right. */
  target: number
  run(casesDir: string, profile: Profile): Promise<Score>
}

export async function readJson<Value>(path: string): Promise<Value> {
  return JSON.parse(await readFile(path, 'utf8'))
}

/** Judges the cases two at a time. `judge` gives what is wrong, if anything. */
export async function score<Case>(
  cases: [name: string, input: Case][],
  judge: (input: Case, name: string) => Promise<string[]>,
): Promise<Score> {
  const failures: string[] = []
  const queue = cases.values()
  const work = async (): Promise<void> => {
    for (const [name, input] of queue) {
      const faults = await judge(input, name).catch((error) => [String(error)])
      if (faults.length > 0) failures.push(`${name}: ${faults.join('; ')}`)
    }
  }
  await Promise.all([work(), work()])
  return { total: cases.length, failures }
}

export function difference(what: string, got: unknown, expected: unknown): string[] {
  const [a, b] = [JSON.stringify(got ?? null), JSON.stringify(expected)]
  return a === b ? [] : [`${what} is ${a}, not ${b}`]
}
