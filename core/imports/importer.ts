import { isDeepStrictEqual } from 'node:util'
import { groupBy } from '../../shared/collections'
import { check } from '../../shared/contract'
import { messageOf, WeirError } from '../../shared/errors'
import { type Feed, feedSchema } from '../../shared/feed'
import type { ImportKind, ImportReport } from '../../shared/imports'
import { type Rule, ruleSchema } from '../../shared/rule'
import { problemOf, readConditions } from '../../shared/rules/compile'
import { maskSecrets, maskUrl } from '../../shared/secrets'
import type { Settings } from '../../shared/settings'
import { plural } from '../../shared/units'
import { merge } from '../articles/merge'
import { addressKey, nameFromAddress, readAddress } from '../feeds/address'
import { newId } from '../ids'
import { NO_FEEDS_LEFT } from '../rules/rule-store'
import type { Services } from '../services'
import type { Bundle, ImportedFeed, ImportedRule } from './bundle'
import { importOpml } from './opml'
import { importRssFilter } from './rss-filter'
import { importRules } from './weir-rules'

const ADAPTERS: Record<ImportKind, (path: string) => Promise<Bundle>> = {
  opml: importOpml,
  'rss-filter': importRssFilter,
  rules: importRules,
}

type Needs = Pick<Services, 'feeds' | 'articles' | 'rules' | 'settings' | 'log'>
type Remarks = Pick<ImportReport, 'alreadyHere' | 'notes'>

function newFeeds({ feeds }: Needs, imported: ImportedFeed[], { alreadyHere, notes }: Remarks): [Feed, ImportedFeed][] {
  const known = new Map(feeds.all.map((feed) => [addressKey(feed.url), feed]))
  const added = new Map<string, [Feed, ImportedFeed]>()
  for (const one of imported) {
    try {
      const url = one.source?.kind === 'filtered' ? one.url : readAddress(one.url)
      const [key, name] = [addressKey(url), maskSecrets(one.name || nameFromAddress(url))]
      if (known.has(key)) alreadyHere.push(`Feed ${known.get(key)?.name}`)
      else if (!added.has(key))
        added.set(key, [check(feedSchema, { ...one, id: newId(), url, name, skipBacklog: true }), one])
    } catch (error) {
      notes.push(`Feed ${one.name || one.url} was left out: ${messageOf(error)}`)
    }
  }
  return [...added.values()]
}

function newRules({ rules }: Needs, imported: ImportedRule[], feeds: Feed[], { alreadyHere, notes }: Remarks): Rule[] {
  const byAddress = groupBy(feeds, ({ url }) => addressKey(url))
  const byMaskedAddress = groupBy(feeds, ({ url }) => maskUrl(url))
  const names = new Set(rules.all.map(({ name }) => name))
  return imported.flatMap(({ feedUrls, ...fields }) => {
    const name = fields.name.trim()
    if (names.has(name)) {
      alreadyHere.push(`Rule ${name}`)
      return []
    }
    names.add(name)
    const idsOf = (url: string): string[] => {
      const found =
        byAddress.get(addressKey(URL.canParse(url) ? new URL(url).href : url)) ?? byMaskedAddress.get(url) ?? []
      // Two feeds that differ only in what is masked cannot be told apart, and a guess could download from the wrong one.
      if (found.length !== 1)
        notes.push(
          `Rule ${name} read ${url}, which ${found.length > 1 ? 'could be several of your feeds' : 'is not one of your feeds'}`,
        )
      return found.length === 1 ? found.map(({ id }) => id) : []
    }
    const rule = check(ruleSchema, {
      ...fields,
      id: '',
      feeds: feedUrls === 'all' ? 'all' : [...new Set(feedUrls.flatMap(idsOf))],
    })
    const problem = rule.problem ?? problemOf(readConditions(rule)) ?? (rule.feeds.length === 0 ? NO_FEEDS_LEFT : null)
    if (problem) notes.push(`Rule ${name}: ${problem}`)
    return problem ? { ...rule, problem, enabled: false } : rule
  })
}

function changedSettings(current: Settings, { categories = [], ...imported }: Partial<Settings>): Partial<Settings> {
  const unknown = categories.filter(({ name }) => !current.categories.some((category) => category.name === name))
  const all = Object.entries({ ...imported, categories: [...current.categories, ...unknown] })
  return Object.fromEntries(all.filter(([key, value]) => !isDeepStrictEqual(current[key as keyof Settings], value)))
}

function describeSetting([key, value]: [string, unknown]): string {
  const shown =
    key === 'categories' ? (value as Settings['categories']).map(({ name }) => name).join(', ') : String(value)
  return `${key}: ${shown}`
}

async function storeArticles(
  { articles }: Needs,
  feedId: string,
  imported: NonNullable<ImportedFeed['articles']>,
): Promise<void> {
  const merged = merge(feedId, articles.shelf(feedId), imported, Date.now())
  const read = new Set(imported.filter((article) => article.read).map(({ guid }) => guid))
  for (const article of merged.fresh) article.read = read.has(article.guid)
  await articles.commit(feedId, merged)
}

/** Brings another tool's files over. It downloads nothing, and doing it twice adds nothing. */
export async function runImport(needs: Needs, kind: ImportKind, path: string, dryRun: boolean): Promise<ImportReport> {
  const bundle = await ADAPTERS[kind](path).catch((error) => {
    throw new WeirError(messageOf(error).includes(path) ? messageOf(error) : `${path}: ${messageOf(error)}`)
  })
  const remarks: Remarks = { alreadyHere: [], notes: [...(bundle.notes ?? [])] }
  const feeds = newFeeds(needs, bundle.feeds ?? [], remarks)
  const rules = newRules(needs, bundle.rules ?? [], [...needs.feeds.all, ...feeds.map(([feed]) => feed)], remarks)
  // A second import must not undo what the user has changed since the first.
  const isRepeat = remarks.alreadyHere.length > 0 && feeds.length + rules.length === 0
  const settings = changedSettings(needs.settings.current, isRepeat ? {} : (bundle.settings ?? {}))

  if (!dryRun) {
    // In this order, so that nothing can run before what limits it is in place.
    await needs.settings.set(settings)
    for (const [{ id }, { articles }] of feeds) if (articles?.length) await storeArticles(needs, id, articles)
    await needs.feeds.add(feeds.map(([feed]) => feed))
    await needs.rules.add(rules)
    needs.log.info(`Imported ${plural(feeds.length, 'feed')} and ${plural(rules.length, 'rule')} from ${path}`)
  }
  return {
    saved: !dryRun,
    feeds: feeds.map(([{ name }]) => name),
    articles: feeds.reduce((sum, [, { articles }]) => sum + (articles?.length ?? 0), 0),
    rules: rules.map(({ name }) => name),
    alreadyHere: remarks.alreadyHere,
    settings: Object.entries(settings).map(describeSetting),
    notes: remarks.notes.map(maskSecrets),
    programs: bundle.programs ?? [],
  }
}
