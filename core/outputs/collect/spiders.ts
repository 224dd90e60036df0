import { access, constants, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { type CollectRule, isProgram } from '../../../shared/model/collect'
import { compilePcre } from '../../../shared/regex/pcre'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { MINUTE } from '../../../shared/util/units'
import type { Services } from '../../app/parts'
import { isMapping } from '../../compat/rss-reader/yaml-file'
import { anonymousSite, type Site } from '../../platform/fetch/credentials'
import { expandHome } from '../../platform/paths'
import { runProgram } from '../../platform/programs/program'
import { ConfigSection } from '../../platform/storage/config-section'
import { diskCause } from '../../platform/storage/disk-errors'
import { parseJson } from '../../platform/storage/json'
import { MAX_INPUT_BYTES } from '../../platform/storage/read-input'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { FEED_ARGUMENTS, readFeedConfig, readRecipe, writeLocalFeed } from './local-feeds'
import { collectArticle, READ_MORE_ARGUMENTS, readRoute } from './read-more'

const PROGRAM_LIMITS = { timeoutMs: 5 * MINUTE, maxBytes: MAX_INPUT_BYTES }

export interface Visit {
  link: string
  site: Site
  /** Of all the links that its rule has in this round. */
  hosts: string[]
  signal: AbortSignal
}

/** Gives the lines for one link, or throws. */
export type Spider = (services: Services, visit: Visit) => Promise<object[]>
type Workers = WorkerPool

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

async function programSpider(rule: CollectRule, place: string, cwd: string): Promise<Spider> {
  const path = resolve(cwd, expandHome(rule.spider))
  const args = pairsOf(rule, place).map((pair) => pair.join('='))
  const cannotRun = (cause: string): never => refuse(`${place}spider_name`, `${path} cannot be run: ${cause}`)
  if ((await stat(path).catch((error) => cannotRun(diskCause(error)))).isDirectory()) cannotRun('it is a folder')
  await access(path, constants.X_OK).catch(() => cannotRun('it is not executable'))

  return async (_, { link, signal }) => {
    const ended = await runProgram([path, `urls=${link}`, ...args], '', { ...PROGRAM_LIMITS, cwd, signal }).catch(
      (error) => refuse(rule.spider, messageOf(error)),
    )
    const lastWords = ended.stderr && `: ${ended.stderr.split('\n').at(-1)?.slice(0, 300)}`
    if (ended.status !== 0) throw new WeirError(`${rule.spider} ended with ${ended.status}${lastWords}`)
    const lines = ended.stdout.toString().split('\n')
    return lines.flatMap((line, index): object[] => {
      if (!line.trim()) return []
      const item = parseJson(line.trim())
      return isMapping(item) ? [item] : refuse(rule.spider, `line ${index + 1} of what it printed is not a JSON object`)
    })
  }
}

async function feedSpider(rule: CollectRule, place: string, workDir: string, workers: Workers): Promise<Spider> {
  if (rule.args.length > 0) {
    const recipe = await readRecipe(argumentsOf(rule, place, FEED_ARGUMENTS), workDir, workers)
    return (services, { link, site }) => writeLocalFeed(services, { ...recipe, url: link }, site).then(() => [])
  }
  const feeds = await readFeedConfig(workDir, workers)
  if (feeds.length === 0)
    refuse(`${place}args`, `feed needs file_name, xpath_href and xpath_title, or a feed.yml in ${workDir}`)
  return async (services) => {
    for (const feed of feeds) await writeLocalFeed(services, feed, anonymousSite(feed.url))
    return []
  }
}

async function spiderOf(rule: CollectRule, place: string, workDir: string, workers: Workers): Promise<Spider> {
  if (isProgram(rule.spider)) return programSpider(rule, place, workDir)
  if (rule.spider === 'feed') return feedSpider(rule, place, workDir, workers)
  if (rule.spider !== 'read-more')
    refuse(
      `${place}spider_name`,
      `there is no spider “${rule.spider}”. Use read-more, feed, or a program’s path such as ./my-spider`,
    )
  const route = await readRoute(argumentsOf(rule, place, READ_MORE_ARGUMENTS), workers)
  return async (services, { link, site, hosts }) => [await collectArticle(services, link, site, { ...route, hosts })]
}

/** Throws if the rule could not run. `place` goes before a key to say where it is. */
export async function compileRule(
  rule: CollectRule,
  place: string,
  workDir: string,
  workers: Workers,
): Promise<{ pattern: RegExp; spider: Spider }> {
  const pattern = new ConfigSection(place, {}).at('url_pattern', () => compilePcre(rule.urlPattern, 'u'))
  return { pattern, spider: await spiderOf(rule, place, workDir, workers) }
}

/** For each link, the spider of the first rule that matches it. A rule that is broken fails its own links only. */
export async function assignSpiders(
  rules: CollectRule[],
  links: string[],
  workDir: string,
  workers: Workers,
): Promise<(Spider | undefined)[]> {
  const spiders: (Spider | undefined)[] = links.map(() => undefined)
  for (const [index, rule] of rules.entries()) {
    const open = [...links.keys()].filter((at) => !spiders[at])
    if (open.length === 0) break
    const place = `rules[${index}].`
    const patterns = [compilePcre(rule.urlPattern, 'u')]
    const [hits] = await workers.run('testPatterns', { patterns, groups: open.map((at) => links[at] ?? '') })
    if (!hits) refuse(`${place}url_pattern`, 'it takes too long; make it more exact')
    const matched = open.filter((_, at) => hits[at]?.length)
    if (matched.length === 0) continue
    const spider = await spiderOf(rule, place, workDir, workers).catch(
      (error): Spider =>
        () =>
          Promise.reject(error),
    )
    for (const at of matched) spiders[at] = spider
  }
  return spiders
}
