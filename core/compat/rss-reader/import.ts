import { dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { isProgram } from '../../../shared/model/collect'
import { addressKey } from '../../articles/address'
import { pageSourceOf } from '../../outputs/collect/local-feeds'
import { expandHome } from '../../platform/paths'
import type { Bundle, Destination, ImportedFeed } from '../bundle'
import { readCollectConfig } from './config'

/** The app has no working directory, so the config's own folder stands in for it. */
export async function importRssReader(path: string, { workers, feeds: here }: Destination): Promise<Bundle> {
  const workDir = dirname(resolve(path))
  const { feedUrls, rules, localFeeds, warnings } = await readCollectConfig(path, workDir, workers)
  const collect = { output: join(workDir, 'rss.jsonl'), workDir, rules }
  const feeds = feedUrls.map((url): ImportedFeed => {
    const made = localFeeds.find((feed) => addressKey(pathToFileURL(feed.path).href) === addressKey(url))
    return made ? { url: made.url, source: pageSourceOf(made), collect } : { url, collect }
  })
  const whereTo = `Articles are collected in ${join(workDir, 'rss-TIME.jsonl')}, starting with all that the feeds hold now. Edit Feed changes the place`
  const notes = [
    ...(feeds.some(({ url }) => !here.withAddress(url)) ? [whereTo] : []),
    ...feeds.flatMap(({ url, source }) =>
      source ? `${url}, from feed.yml, becomes a page feed and needs no file` : [],
    ),
    ...feeds.flatMap(({ url }) => {
      const existing = here.withAddress(url)
      return existing && !existing.collect
        ? `Feed ${existing.name} is here already and does not collect. Edit Feed switches that on`
        : []
    }),
  ]
  const programs = rules.flatMap(({ spider }) => (isProgram(spider) ? resolve(workDir, expandHome(spider)) : []))
  return { feeds, notes: [...warnings, ...notes], programs: [...new Set(programs)] }
}
