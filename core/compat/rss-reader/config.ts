import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type CollectRule, DEFAULT_SPIDER, MAX_COLLECT_RULES } from '../../../shared/model/collect'
import { addressKey, readAddress } from '../../articles/address'
import type { LocalFeed } from '../../outputs/collect/local-feeds'
import { compileRule } from '../../outputs/collect/spider-rule'
import { expandHome } from '../../platform/paths'
import { ConfigSection } from '../../platform/storage/config-section'
import { isStored } from '../../platform/storage/format'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { readFeedConfig } from './feed-config'
import { readYamlFile } from './yaml-file'

/** rss_reader's rss.yml, with the feed.yml of the working directory. */
export interface CollectConfig {
  feedUrls: string[]
  rules: CollectRule[]
  localFeeds: LocalFeed[]
  warnings: string[]
}

function addressOf(written: string, workDir: string): string {
  if (/^file:(?!\/)/i.test(written)) return pathToFileURL(resolve(workDir, written.slice('file:'.length))).href
  const path = resolve(workDir, expandHome(written))
  const startsWithHost = /^(\w[\w-]*(\.[\w-]+)+|localhost)(:\d+)?\//.test(written) && !existsSync(path)
  return /^[a-z][\w+.-]+:/i.test(written) || startsWithHost ? readAddress(written) : pathToFileURL(path).href
}

/** A rule may well be called 2024. */
function withNameAsText(rule: unknown): unknown {
  return isStored(rule) && /number|boolean/.test(typeof rule.name) ? { ...rule, name: String(rule.name) } : rule
}

/** rss_reader's own defaults are written out, since a rule that is silent follows its feed's full-text settings. */
function withDefaultsWritten(rule: CollectRule): CollectRule {
  if (rule.spider !== DEFAULT_SPIDER) return rule
  const isGiven = (key: string): boolean => rule.args.some((arg) => new RegExp(`^\\s*${key}\\w*\\s*=\\s*\\S`).test(arg))
  const defaults = Object.entries({ read_more: '記事全文を読む', read_next: '次へ' }).filter(([key]) => !isGiven(key))
  return { ...rule, args: [...rule.args, ...defaults.map((pair) => pair.join('='))] }
}

/** Refuses whatever could not run, naming the file, the key and the cause. */
export async function readCollectConfig(path: string, workDir: string, workers: WorkerPool): Promise<CollectConfig> {
  const content = await readYamlFile(path)
  const root = new ConfigSection(`${path}: `, {
    ...content,
    ...(Array.isArray(content.rules) && { rules: content.rules.map(withNameAsText) }),
  })
  const addresses = root.texts('feed_urls').map((written, index) => {
    const key = `feed_urls[${index}]`
    if (!written.trim()) root.refuse(key, 'it is empty')
    // YAML joins a line that lost its dash to the one before.
    if (/^https?:\S*\s+\S/.test(written.trim())) root.refuse(key, 'an address has no spaces; give each its own “- ”')
    return root.at(key, () => addressOf(written.trim(), workDir))
  })
  if (addresses.length === 0) root.refuse('feed_urls', 'it is missing or empty; list at least one feed')
  const sections = root.sections('rules')
  if (sections.length === 0) root.refuse('rules', 'it is missing or empty, so nothing would be collected')
  if (sections.length > MAX_COLLECT_RULES) root.refuse('rules', `the limit is ${MAX_COLLECT_RULES} rules`)

  const rules: CollectRule[] = []
  for (const [index, section] of sections.entries()) {
    const rule = {
      name: section.text('name'),
      urlPattern: section.text('url_pattern').replace(/\n$/, '') || section.refuse('url_pattern', 'it is missing'),
      spider: section.text('spider_name').trim() || DEFAULT_SPIDER,
      args: section.texts('args'),
    }
    await compileRule(rule, `${path}: rules[${index}].`, workDir, { workers, readFeedConfig })
    rules.push(withDefaultsWritten(rule))
  }
  return {
    feedUrls: [...new Map(addresses.map((url) => [addressKey(url), url])).values()],
    rules,
    localFeeds: await readFeedConfig(workDir, workers),
    warnings: [root, ...sections].flatMap((section) => section.unread()),
  }
}
