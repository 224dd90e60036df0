import { access, constants, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { type CollectRule, isProgram } from '../../../shared/model/collect'
import type { FullTextSettings } from '../../../shared/model/full-text'
import { compilePcre } from '../../../shared/regex/pcre'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { MINUTE } from '../../../shared/util/units'
import { anonymousSite, type Site } from '../../platform/fetch/credentials'
import { expandHome } from '../../platform/paths'
import { runProgram } from '../../platform/programs/program'
import { ConfigSection } from '../../platform/storage/config-section'
import { diskCause } from '../../platform/storage/disk-errors'
import { isStored } from '../../platform/storage/format'
import { parseJson } from '../../platform/storage/json'
import { MAX_INPUT_BYTES } from '../../platform/storage/read-input'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { routeOf } from '../full-text/route'
import { FEED_ARGUMENTS, type LocalFeed, type Needs as LocalFeedNeeds, readRecipe, writeLocalFeed } from './local-feeds'
import { collectArticle, READ_MORE_ARGUMENTS, type Needs as ReadMoreNeeds, readRoute } from './read-more'

const PROGRAM_LIMITS = { timeoutMs: 5 * MINUTE, maxBytes: MAX_INPUT_BYTES }

export interface Visit {
  link: string
  site: Site
  /** The hosts of all the links that this link's rule has in the round. */
  hosts: string[]
  /** The settings of the link's feed, for what the rule's arguments leave open. */
  fullText: FullTextSettings
}

export interface CrawlNeeds extends LocalFeedNeeds, ReadMoreNeeds {}

/** Gives the lines for one link, or throws. */
export type Crawl = (needs: CrawlNeeds, visit: Visit) => Promise<object[]>

export interface CompileNeeds {
  workers: WorkerPool
  /** The feeds that a folder's feed.yml asks for. */
  readFeedConfig(workDir: string, workers: WorkerPool): Promise<LocalFeed[]>
}

function refuse(place: string, cause: string): never {
  throw new WeirError(`${place}: ${cause}`)
}

function pairsOf({ args }: CollectRule, place: string): [key: string, value: string][] {
  return args.map((arg, index) => {
    const [, key, value = ''] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(arg) ?? []
    return key ? [key, value] : refuse(`${place}args[${index}]`, `“${arg}” is not written as key=value`)
  })
}

function argumentsOf(rule: CollectRule, place: string, known: string[]): ConfigSection {
  const pairs = pairsOf(rule, place)
  for (const [index, [key]] of pairs.entries()) {
    if (!known.includes(key))
      refuse(`${place}args[${index}]`, `${rule.spider} has no argument “${key}”. It takes ${known.join(', ')}`)
  }
  return new ConfigSection(`${place}args: `, Object.fromEntries(pairs))
}

async function programSpider(rule: CollectRule, place: string, cwd: string): Promise<Crawl> {
  const path = resolve(cwd, expandHome(rule.spider))
  const args = pairsOf(rule, place).map((pair) => pair.join('='))
  const cannotRun = (cause: string): never => refuse(`${place}spider_name`, `${path} cannot be run: ${cause}`)
  if ((await stat(path).catch((error) => cannotRun(diskCause(error)))).isDirectory()) cannotRun('it is a folder')
  await access(path, constants.X_OK).catch(() => cannotRun('it is not executable'))

  return async ({ closing: signal }, { link }) => {
    const ended = await runProgram([path, `urls=${link}`, ...args], '', { ...PROGRAM_LIMITS, cwd, signal }).catch(
      (error) => refuse(rule.spider, messageOf(error)),
    )
    const lastWords = ended.stderr && `: ${ended.stderr.split('\n').at(-1)?.slice(0, 300)}`
    if (ended.status !== 0) throw new WeirError(`${rule.spider} ended with ${ended.status}${lastWords}`)
    const lines = ended.stdout.toString().split('\n')
    return lines.flatMap((line, index): object[] => {
      if (!line.trim()) return []
      const item = parseJson(line.trim())
      return isStored(item) ? [item] : refuse(rule.spider, `line ${index + 1} of what it printed is not a JSON object`)
    })
  }
}

async function feedSpider(
  rule: CollectRule,
  place: string,
  workDir: string,
  { workers, readFeedConfig }: CompileNeeds,
): Promise<Crawl> {
  if (rule.args.length > 0) {
    const recipe = await readRecipe(argumentsOf(rule, place, FEED_ARGUMENTS), workDir, workers)
    return (needs, { link, site }) => writeLocalFeed(needs, { ...recipe, url: link }, site).then(() => [])
  }
  const feeds = await readFeedConfig(workDir, workers)
  if (feeds.length === 0)
    refuse(`${place}args`, `feed needs file_name, xpath_href and xpath_title, or a feed.yml in ${workDir}`)
  return async (needs) => {
    for (const feed of feeds) await writeLocalFeed(needs, feed, anonymousSite(feed.url))
    return []
  }
}

export async function crawlOf(
  rule: CollectRule,
  place: string,
  workDir: string,
  compiling: CompileNeeds,
): Promise<Crawl> {
  if (isProgram(rule.spider)) return programSpider(rule, place, workDir)
  if (rule.spider === 'feed') return feedSpider(rule, place, workDir, compiling)
  if (rule.spider !== 'read-more')
    refuse(
      `${place}spider_name`,
      `there is no spider “${rule.spider}”. Use read-more, feed, or a program’s path such as ./my-spider`,
    )
  const route = await readRoute(argumentsOf(rule, place, READ_MORE_ARGUMENTS), compiling.workers)
  return async (needs, { link, site, hosts, fullText }) => [
    await collectArticle(needs, link, site, { ...routeOf(fullText), ...route, hosts }),
  ]
}

/** Throws if the rule could not run. `place` goes before a key to say where it is. */
export async function compileRule(
  rule: CollectRule,
  place: string,
  workDir: string,
  compiling: CompileNeeds,
): Promise<{ pattern: RegExp; crawl: Crawl }> {
  const pattern = new ConfigSection(place, {}).at('url_pattern', () => compilePcre(rule.urlPattern, 'u'))
  return { pattern, crawl: await crawlOf(rule, place, workDir, compiling) }
}
