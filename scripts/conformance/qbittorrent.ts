import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { matchedBy, type RuleCase, writeTitles } from './rules'
import { difference, readJson, type Suite, score } from './suite'

/** Each case without a quirk is imported from a rules file, and must match what qBittorrent did. */
export const qbittorrentSuite: Suite = {
  name: 'qbittorrent',
  target: 1,
  async run(casesDir, profile) {
    const { titles, cases } = await readJson<{ titles: string[]; cases: RuleCase[] }>(join(casesDir, 'rules.json'))
    const plain = cases.filter(({ quirk }) => !quirk)
    const exported = join(profile.dir, 'exported.json')
    await writeFile(
      exported,
      JSON.stringify(Object.fromEntries(plain.map(({ rule }, index) => [`Case ${index}.`, rule]))),
    )
    await profile.json('import', 'qbittorrent', exported)
    const file = await writeTitles(profile, titles)
    return score(
      plain.map((one, index) => [JSON.stringify(one.rule), { ...one, name: `Case ${index}.` }]),
      async ({ name, rule, weir, qbittorrent, either = [] }) => {
        const got = await matchedBy(profile, titles, name, '--file', file)
        const missedSpellings = rule.episodeFilter && weir !== 'error' ? [...weir, ...either] : []
        const isChecked = (index: number): boolean => qbittorrent.includes(index) || !missedSpellings.includes(index)
        return difference('the answer', got === 'error' ? got : got.filter(isChecked), qbittorrent)
      },
    )
  },
}
