import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { WeirError } from '../../../shared/util/errors'
import { readAddress } from '../../articles/address'
import { type LocalFeed, readRecipe } from '../../outputs/collect/local-feeds'
import { ConfigSection } from '../../platform/storage/config-section'
import { isStored } from '../../platform/storage/format'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { readYamlFile } from './yaml-file'

/** What the folder's feed.yml asks for, if it has one. */
export async function readFeedConfig(workDir: string, workers: WorkerPool): Promise<LocalFeed[]> {
  const path = resolve(workDir, 'feed.yml')
  if (!existsSync(path)) return []
  const root = await readYamlFile(path)
  const pages = root.feed_config ?? {}
  if (!('feed_config' in root) || !isStored(pages))
    throw new WeirError(`${path}: feed_config: it must map each page’s address to its settings`)
  const feeds: LocalFeed[] = []
  for (const [url, value] of Object.entries(pages)) {
    const section = new ConfigSection(`${path}: feed_config[${url}].`, value ?? {})
    const recipe = await readRecipe(section, workDir, workers)
    if (feeds.some((feed) => feed.path === recipe.path)) section.refuse('file_name', 'another page has this file too')
    feeds.push({ ...recipe, url: section.at('address', () => readAddress(url)) })
  }
  return feeds
}
