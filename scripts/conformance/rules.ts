import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fakeMagnet, rss } from '../../e2e/support/feed-xml'
import type { Profile } from '../../e2e/support/profile'
import type { RuleDraft } from '../../shared/model/rule'
import { difference, readJson, type Suite, score } from './suite'

export interface RuleCase {
  rule: Pick<RuleDraft, 'mustContain' | 'mustNotContain' | 'useRegex' | 'episodeFilter'>
  weir: number[] | 'error'
  qbittorrent: number[]
  either?: number[]
  quirk?: string
}

export async function writeTitles({ dir }: Profile, titles: string[]): Promise<string> {
  const path = join(dir, 'titles.xml')
  await writeFile(
    path,
    rss(
      'Titles',
      titles.map((title, index) => ({ title, guid: String(index), torrent: fakeMagnet(index) })),
    ),
  )
  return path
}

/** The indexes of the titles that `weir rule test` lists, or 'error' if it refuses the rule. */
export async function matchedBy(profile: Profile, titles: string[], ...args: string[]): Promise<number[] | 'error'> {
  const { code, stdout, stderr } = await profile.weir('rule', 'test', ...args, '--json')
  if (code === 2) return 'error'
  if (code !== 0) throw new Error(stderr)
  const listed = new Set(JSON.parse(stdout).map(({ title }: { title: string }) => title))
  return [...titles.keys()].filter((index) => listed.has(titles[index]))
}

export const ruleSuite: Suite = {
  name: 'rules.json',
  target: 1,
  async run(casesDir, profile) {
    const { titles, cases } = await readJson<{ titles: string[]; cases: RuleCase[] }>(join(casesDir, 'rules.json'))
    const file = await writeTitles(profile, titles)
    return score(
      cases.map((one) => [JSON.stringify(one.rule), one]),
      async ({ rule, weir, either = [] }) => {
        const flags = [
          `--must-contain=${rule.mustContain}`,
          `--must-not-contain=${rule.mustNotContain}`,
          `--episodes=${rule.episodeFilter}`,
        ]
        const got = await matchedBy(profile, titles, '--file', file, ...flags, ...(rule.useRegex ? ['--regex'] : []))
        const checked = (answer: RuleCase['weir']): unknown =>
          answer === 'error' ? answer : answer.filter((index) => !either.includes(index))
        return difference('the answer', checked(got), checked(weir))
      },
    )
  },
}
