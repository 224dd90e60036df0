import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parseFeed } from '../../core/sources/feed/parse-feed'
import type { Item } from '../../shared/model/article'
import { serving } from './rss-filter'
import { difference, readJson, type Suite, score } from './suite'

interface Case {
  name: string
  config: { Targets: object[] }
  ordered: boolean
  items: { title: string; link: string; descriptionContains: string; date?: string }[]
}

function faultsOf(items: Item[], { ordered, items: expected }: Case): string[] {
  const listed = (all: Pick<Item, 'title' | 'link'>[]): string[] => {
    const lines = all.map(({ title, link }) => `${title} ${link}`)
    return ordered ? lines : lines.sort()
  }
  const details = expected.flatMap(({ link, descriptionContains, date }) => {
    const item = items.find((one) => one.link === link)
    return [
      ...(item?.body.html.includes(descriptionContains) ? [] : [`${link} lacks “${descriptionContains}”`]),
      // The Swedish form is year-month-day, in this machine's zone as the config's dates are.
      ...(date ? difference(`the date of ${link}`, new Date(item?.published ?? 0).toLocaleDateString('sv'), date) : []),
    ]
  })
  return [...difference('the list', listed(items), listed(expected)), ...details]
}

export const gofeedSuite: Suite = {
  name: 'gofeed',
  target: 1,
  async run(casesDir, profile) {
    const folder = join(casesDir, 'gofeed')
    const cases = await readJson<Case[]>(join(folder, 'cases.json'))
    return serving(folder, (base) =>
      score(
        cases.map((one, index) => [one.name, { one, stem: join(profile.dir, String(index)) }]),
        async ({ one, stem }) => {
          const served: Case = JSON.parse(JSON.stringify(one).replaceAll('{base}', base))
          const Targets = served.config.Targets.map((target) => ({ ...target, 'Feed.Path': `${stem}.xml` }))
          await writeFile(`${stem}.json`, JSON.stringify({ ...served.config, CacheDB: `${stem}.db`, Targets }))
          const { stderr, code } = await profile.weir('scrape', `${stem}.json`)
          if (code !== 0) return [stderr]
          return faultsOf(parseFeed({ bytes: await readFile(`${stem}.xml`), url: base }).items, served)
        },
      ),
    )
  },
}
