import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parseFeed } from '../../core/sources/feed/parse-feed'
import { type Site, startSite } from '../../e2e/support/site'
import { difference, readJson, type Suite, score } from './suite'

/** Serves every file under the folder while `use` runs. */
export async function serving<Result>(
  folder: string,
  use: (base: string, site: Site) => Promise<Result>,
): Promise<Result> {
  const site = await startSite()
  for (const name of await readdir(folder, { recursive: true })) {
    if (/\.\w+$/.test(name)) site.serve(`/${name}`, await readFile(join(folder, name)))
  }
  return use(site.url('/').slice(0, -1), site).finally(site.close)
}

export const rssFilterSuite: Suite = {
  name: 'rss-filter',
  target: 1,
  async run(casesDir, profile) {
    const folder = join(casesDir, 'rss-filter')
    const cases = await readJson<{ name: string; config: string; titles: string[] }[]>(join(folder, 'cases.json'))
    return serving(folder, (base) =>
      score(
        cases.map((one, index) => [one.name, { ...one, index }]),
        async ({ config, titles, index }) => {
          const path = join(profile.dir, `${index}.xml`)
          await writeFile(path, config.replaceAll('{base}', base))
          const { stdout, stderr, code } = await profile.weir('filter', path)
          if (code !== 0) return [stderr]
          return difference(
            'the titles',
            parseFeed({ bytes: Buffer.from(stdout), url: base }).items.map(({ title }) => title),
            titles,
          )
        },
      ),
    )
  },
}
