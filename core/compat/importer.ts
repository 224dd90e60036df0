import { isDeepStrictEqual } from 'node:util'
import { check } from '../../shared/api/contract'
import type { Head } from '../../shared/model/article'
import { type Feed, feedSchema } from '../../shared/model/feed'
import { foldersNamedBy, spellAsKnown } from '../../shared/model/feed-folder'
import { ruleSetSchema } from '../../shared/model/filtered-feed'
import type { ImportKind, ImportReport } from '../../shared/model/imports'
import { type PipeFilter, writeFilter } from '../../shared/model/pipe-filter'
import { hasNoFeeds, type Rule, ruleSchema } from '../../shared/model/rule'
import { BUILT_IN, ENGINE_CHOICES, type Settings } from '../../shared/model/settings'
import { problemOf, readConditions } from '../../shared/rules/compile'
import { groupBy, remember } from '../../shared/util/collections'
import { messageOf, WeirError } from '../../shared/util/errors'
import { maskProxy } from '../../shared/util/proxy'
import { maskSecrets } from '../../shared/util/secrets'
import { plural } from '../../shared/util/units'
import { addressKey, nameFromAddress, readAddress } from '../articles/address'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { merge } from '../articles/merge'
import type { ClientStore } from '../downloads/clients/client-store'
import type { EventLog } from '../platform/event-log'
import { newId } from '../platform/ids'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { Storage } from '../platform/storage/json-file'
import type { RuleStore } from '../rules/rule-store'
import { NO_FEEDS_LEFT } from '../rules/rule-store'
import { traitsOf } from '../sources/traits'
import type { History } from '../takes/history'
import type { Bundle, Destination, ImportedFeed, ImportedRule } from './bundle'
import { EarlierImports } from './earlier-imports'
import { importGofeed } from './gofeed/import'
import { type Handled, newlyHandled, recordHandled } from './handled'
import { feedsByMaskedName } from './masked-feeds'
import { importOpml } from './opml/import'
import { importQbittorrent } from './qbittorrent/profile'
import { importRssFilter } from './rss-filter/import'
import { importRssReader } from './rss-reader/import'
import { importVenus } from './venus/import'
import { importRules } from './weir-rules'

const ADAPTERS: Record<ImportKind, (path: string, destination: Destination) => Promise<Bundle>> = {
  qbittorrent: importQbittorrent,
  opml: importOpml,
  'rss-filter': importRssFilter,
  'rss-reader': importRssReader,
  gofeed: importGofeed,
  venus: importVenus,
  rules: importRules,
}

interface Needs extends Destination {
  history: History
  storage: Storage
  feeds: FeedStore
  articles: ArticleStore
  rules: RuleStore
  settings: SettingsStore
  clientStore: ClientStore
  log: EventLog
}
interface Remarks extends Pick<ImportReport, 'alreadyHere' | 'notes'> {
  earlier: EarlierImports
  /** Each imported feed with the feed that stands for it here, new or not. */
  counterparts: [Feed, ImportedFeed][]
}

function withSourceIds(one: ImportedFeed, counterparts: Remarks['counterparts']): ImportedFeed {
  if (!one.mergedFrom) return one
  const wanted = new Set(one.mergedFrom)
  const ids = new Set(counterparts.flatMap(([{ id }, { url }]) => (wanted.has(url) ? id : [])))
  const set = check(ruleSetSchema, { sources: [...ids].map((feedId) => ({ feedId })), blocks: [[]] })
  return { ...one, source: { kind: 'filtered', sets: [set] } }
}

function newFeeds(
  { feeds }: Needs,
  imported: ImportedFeed[],
  { alreadyHere, notes, earlier, counterparts }: Remarks,
): [Feed, ImportedFeed][] {
  const known = new Map(feeds.all.map((feed) => [addressKey(feed.url), feed]))
  const added = new Map<string, [Feed, ImportedFeed]>()
  for (const given of imported) {
    const one = withSourceIds(given, counterparts)
    try {
      const url = one.source && traitsOf({ source: one.source }).isMadeByWeir ? one.url : readAddress(one.url)
      const [key, name] = [addressKey(url), maskSecrets(one.name || nameFromAddress(url))]
      const existing = known.get(key) ?? feeds.find(earlier.idOf(`feed ${key}`) ?? '')
      const id = earlier.idOf(`feed ${key}`) || newId()
      const feed = existing ?? added.get(key)?.[0] ?? check(feedSchema, { ...one, id, url, name, skipBacklog: true })
      const isRepeat = earlier.repeats(`feed ${key}`, feed.id)
      counterparts.push([feed, one])
      if (existing) alreadyHere.push(`Feed ${existing.name}`)
      else if (isRepeat) notes.push(`Feed ${name} came over before and has been removed, so it is left out`)
      else if (!added.has(key)) added.set(key, [feed, one])
    } catch (error) {
      notes.push(`Feed ${one.name || one.url} was left out: ${messageOf(error)}`)
    }
  }
  return [...added.values()]
}

function newRules(
  { rules }: Needs,
  imported: ImportedRule[],
  feeds: Feed[],
  { alreadyHere, notes, earlier, counterparts }: Remarks,
): Rule[] {
  const here = new Set(feeds)
  // A feed whose address has changed since it came over is still named by the old one.
  const byOldAddress = new Map(counterparts.flatMap(([feed, { url }]) => (here.has(feed) ? [[url, [feed]]] : [])))
  const byAddress = groupBy(feeds, ({ url }) => addressKey(url))
  const byMaskedAddress = feedsByMaskedName(feeds)
  const names = new Set(rules.all.map(({ name }) => name))
  return imported.flatMap(({ feedUrls, remarks = [], ...fields }) => {
    const name = fields.name.trim()
    const isRepeat = earlier.repeats(`rule ${name}`)
    if (names.has(name)) {
      alreadyHere.push(`Rule ${name}`)
      return []
    }
    if (isRepeat) {
      notes.push(`Rule ${name} came over before and has been renamed or removed, so it is left out`)
      return []
    }
    names.add(name)
    notes.push(...remarks.map((remark) => `Rule ${name}: ${remark}`))
    const idsOf = (url: string): string[] => {
      const found =
        byAddress.get(addressKey(URL.canParse(url) ? new URL(url).href : url)) ??
        byOldAddress.get(url) ??
        byMaskedAddress.get(url) ??
        []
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
    const problem = rule.problem ?? problemOf(readConditions(rule)) ?? (hasNoFeeds(rule) ? NO_FEEDS_LEFT : null)
    if (problem) notes.push(`Rule ${name}: ${problem}`)
    return problem ? { ...rule, problem, enabled: false } : rule
  })
}

/** A rule whose client is missing could only fail, so it comes in switched off. */
function checkPlacement({ clientStore }: Needs, rule: Rule, { categories }: Settings, notes: string[]): Rule {
  const { name, category, client, saveTo } = rule
  if (category && !saveTo && !categories.some((known) => known.name === category))
    notes.push(`Rule ${name}: there is no category “${category}”, so it saves to the download folder until you add one`)
  if (client === null || client === BUILT_IN || clientStore.all.some((known) => known.name === client)) return rule
  notes.push(
    `Rule ${name}: there is no client named “${client}”, so it is switched off. Add the client, or choose another`,
  )
  return { ...rule, enabled: false }
}

function changedSettings(current: Settings, { categories = [], ...imported }: Partial<Settings>): Partial<Settings> {
  const unknown = categories.filter(({ name }) => !current.categories.some((category) => category.name === name))
  const all = Object.entries({ ...imported, categories: [...current.categories, ...unknown] })
  return Object.fromEntries(all.filter(([key, value]) => !isDeepStrictEqual(current[key as keyof Settings], value)))
}

function describeSetting([key, value]: [string, unknown]): string {
  if (key === 'pipeFilters') return `${key}: ${(value as PipeFilter[]).map(writeFilter).join(', ')}`
  if (key === 'torrentProxy') return `${key}: ${maskProxy(String(value))}`
  const shown =
    key === 'categories' ? (value as Settings['categories']).map(({ name }) => name).join(', ') : String(value)
  return `${key}: ${shown}`
}

async function storeArticles(
  { articles }: Needs,
  feedId: string,
  imported: NonNullable<ImportedFeed['articles']>,
): Promise<void> {
  const merged = merge(feedId, articles.of(feedId), imported, Date.now())
  const keyOf = ({ guid, title }: Head): string => `${guid}\n${title}`
  const read = new Set(imported.filter((article) => article.read).map(keyOf))
  for (const article of merged.fresh) article.read = read.has(keyOf(article))
  await articles.commit(feedId, merged)
}

function warningsOf({ origin, boundTo }: Bundle, { engineEnabled }: Settings): string[] {
  if (!boundTo) return []
  const fact = `${origin?.program} was bound to ${boundTo}, usually for a VPN. Weir’s built-in engine cannot be bound to that`
  return [
    engineEnabled
      ? `${fact}. You have switched it on since the first import, and it stays on`
      : `${fact}, so it stays off. ${ENGINE_CHOICES}`,
  ]
}

/** Brings another tool's files over. It downloads nothing, and doing it twice adds nothing. */
/** A folder that is here in another letter case is the same folder, as it is when typed. */
function inKnownFolders({ feeds, rules }: Needs, bundle: Bundle): Bundle {
  const [known, spellings] = [foldersNamedBy(feeds.all, rules.all), new Map<string, string>()]
  const spelt = (path: string): string => remember(spellings, path, () => spellAsKnown(path, known))
  return {
    ...bundle,
    feeds: bundle.feeds?.map((feed) => ({ ...feed, folder: spelt(feed.folder ?? '') })),
    rules: bundle.rules?.map((rule) => ({ ...rule, folders: [...new Set(rule.folders?.map(spelt))] })),
  }
}

/** A file that someone other than the machine's owner has sent. */
interface Upload {
  name: string
  /** Takes out what its sender may not set. */
  restrict(bundle: Bundle): Promise<Bundle>
}

export async function runImport(
  needs: Needs,
  kind: ImportKind,
  path: string,
  dryRun: boolean,
  upload?: Upload,
): Promise<ImportReport> {
  const given = await ADAPTERS[kind](path, needs).catch((cause) => {
    const message = messageOf(cause)
    throw new WeirError(message.includes(path) ? message : `${path}: ${message}`, { cause })
  })
  const bundle = inKnownFolders(needs, (await upload?.restrict(given)) ?? given)
  const earlier = new EarlierImports(needs.storage, bundle.origin)
  const remarks: Remarks = { earlier, counterparts: [], alreadyHere: [], notes: [...(bundle.notes ?? [])] }
  const feeds = newFeeds(needs, bundle.feeds ?? [], remarks)
  const read = newRules(needs, bundle.rules ?? [], [...needs.feeds.all, ...feeds.map(([feed]) => feed)], remarks)
  // A second import must not undo what the user has changed since the first.
  const isRepeat = !bundle.origin && remarks.alreadyHere.length > 0 && feeds.length + read.length === 0
  const wanted = earlier.unseenSettings({ ...bundle.settings, ...(bundle.boundTo && { engineEnabled: false }) })
  const settings = changedSettings(needs.settings.current, isRepeat ? {} : wanted)
  const rules = read.map((rule) =>
    checkPlacement(needs, rule, { ...needs.settings.current, ...settings }, remarks.notes),
  )
  const findHandled = (): Handled[] =>
    bundle.origin ? remarks.counterparts.flatMap(([feed, { articles }]) => newlyHandled(needs, feed, articles)) : []
  const handled = findHandled().length

  if (!dryRun) {
    // Settings and history are stored before feeds and rules, so that no rule runs without what limits it.
    await needs.settings.set(settings)
    for (const [{ id }, { articles }] of feeds) if (articles?.length) await storeArticles(needs, id, articles)
    if (bundle.origin) await recordHandled(needs, findHandled(), bundle.origin.program)
    await needs.feeds.add(feeds.map(([feed]) => feed))
    await needs.rules.add(rules)
    await earlier.save()
    needs.log.info(
      `Imported ${plural(feeds.length, 'feed')} and ${plural(rules.length, 'rule')} from ${upload?.name ?? path}`,
    )
  }
  return {
    saved: !dryRun,
    feeds: feeds.map(([{ name }]) => name),
    articles: feeds.reduce((sum, [, { articles }]) => sum + (articles?.length ?? 0), 0),
    rules: rules.map(({ name }) => name),
    handled,
    warnings: warningsOf(bundle, { ...needs.settings.current, ...settings }),
    alreadyHere: remarks.alreadyHere,
    settings: Object.entries(settings).map(describeSetting),
    notes: remarks.notes.map(maskSecrets),
    programs: bundle.programs ?? [],
  }
}
