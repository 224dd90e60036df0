import { join } from 'node:path'
import { messageOf } from '../../shared/util/errors'
import { ArticleList } from '../articles/article-list'
import { ArticleStore } from '../articles/article-store'
import { FeedStore } from '../articles/feed-store'
import { SearchResults } from '../articles/search-results'
import { channelOfConfig } from '../compat/rss-filter/config-feed'
import { readFeedConfig } from '../compat/rss-reader/feed-config'
import { ClientStore } from '../downloads/clients/client-store'
import { Clients } from '../downloads/clients/clients'
import { BuiltIn } from '../downloads/engine/built-in'
import { KnownFolders } from '../downloads/engine/files/known-folders'
import { TransferStore } from '../downloads/transfers/transfer-store'
import { Transfers } from '../downloads/transfers/transfers'
import { EntryRecords } from '../filters/entry-records'
import { FilterRunner } from '../filters/filter-runner'
import { OutputFilters } from '../filters/output-filters'
import { Pipes } from '../filters/pipes'
import { Collector } from '../outputs/collect/collector'
import { Spiders } from '../outputs/collect/spiders'
import { FullTexts } from '../outputs/full-text/full-texts'
import { StoryReader } from '../outputs/full-text/story-reader'
import { Library } from '../outputs/library/library'
import { Rescans } from '../outputs/library/rescans'
import { Notices } from '../outputs/notices/notices'
import { TargetStore } from '../outputs/notices/target-store'
import { Documents } from '../outputs/publish/documents'
import { Publisher } from '../outputs/publish/publisher'
import { EventLog } from '../platform/event-log'
import { Events } from '../platform/events'
import { Certificates } from '../platform/fetch/certificates'
import { Fetcher } from '../platform/fetch/fetcher'
import { HostPauses } from '../platform/fetch/host-pauses'
import { PageCache } from '../platform/fetch/page-cache'
import type { Host } from '../platform/host'
import { Scheduler } from '../platform/scheduler'
import { SettingsStore } from '../platform/settings/settings-store'
import { SettingsSync } from '../platform/settings/settings-sync'
import type { Storage } from '../platform/storage/json-file'
import { WorkerPool } from '../platform/workers/worker-pool'
import { EpisodeSeeker } from '../refresh/episode-seeker'
import { Refresher } from '../refresh/refresher'
import { dueAt } from '../refresh/schedule'
import { Searcher } from '../refresh/searcher'
import { ShowUpkeep } from '../refresh/show-upkeep'
import type { Stage } from '../refresh/stage'
import { Subscriptions } from '../refresh/subscriptions'
import { Explainer } from '../rules/explainer'
import { LibraryEpisodes } from '../rules/library/library-episodes'
import { Matcher } from '../rules/matcher'
import { Planning } from '../rules/planning'
import { Previewer } from '../rules/previewer'
import { RuleStore } from '../rules/rule-store'
import { Runner } from '../rules/runner'
import { EpisodeChoices } from '../rules/shows/episode-choices'
import { Following } from '../rules/shows/following'
import { Packs } from '../rules/shows/packs'
import { Replacements } from '../rules/shows/replacements'
import { ShowStore } from '../rules/shows/show-store'
import { ShowViews } from '../rules/shows/show-views'
import { TrackedShows } from '../rules/shows/tracked-shows'
import { FeedReader } from '../sources/feed/feed-reader'
import { PlainFeeds } from '../sources/feed/plain-feeds'
import { FeedIcons } from '../sources/feed-icons'
import { FilteredFeeds } from '../sources/filtered/filtered-feeds'
import { Indexers } from '../sources/indexer/indexers'
import { PageFeeds } from '../sources/page/page-feeds'
import { Sources } from '../sources/sources'
import { History } from '../takes/history'
import { ManualAdds } from '../takes/manual-adds'
import { Taker } from '../takes/taker'
import { TorrentSources } from '../takes/torrent-sources'
import { Snapshots } from './backup/snapshots'
import { Tickets } from './tickets'
import { Undo } from './undo/undo'
import { UndoStore } from './undo/undo-store'
import { SignIns } from './web/sign-ins'

export interface Opening {
  configDir: string
  host: Host
  /** Without the folder's lock, nothing may be written. */
  readOnly?: boolean
  /** Hears of damage that is found while loading, before anyone can have subscribed. */
  onAlert?(message: string): void
}

interface Platform {
  host: Host
  closing: AbortSignal
  events: Events
  log: EventLog
  storage: Storage
  settings: SettingsStore
  sync: SettingsSync
  workers: WorkerPool
  certificates: Certificates
  fetcher: Fetcher
  pages: PageCache
}

function makePlatform({ configDir, host, readOnly = false, onAlert }: Opening, closing: AbortSignal): Platform {
  const events = new Events()
  events.subscribe((event) => event.type === 'alert' && onAlert?.(event.message))
  const log = new EventLog(readOnly ? null : configDir, events)
  const storage: Storage = { configDir, readOnly, alert: (message) => log.alert(message) }
  const settings = new SettingsStore({ storage, host, events })
  const sync = new SettingsSync({ settings, log })
  const workers = new WorkerPool(host.bundleDir)
  const certificates = new Certificates({ storage, events })
  const fetcher = new Fetcher(new HostPauses(storage), closing, certificates)
  const pages = new PageCache(fetcher, { dir: join(configDir, 'cache', 'pages') })
  return { host, closing, events, log, storage, settings, sync, workers, certificates, fetcher, pages }
}

interface WithArticles extends Platform {
  feeds: FeedStore
  articles: ArticleStore
  searchResults: SearchResults
  articleList: ArticleList
}

function addArticles(below: Platform): WithArticles {
  const feeds = new FeedStore(below)
  const stores = { ...below, feeds, searchResults: new SearchResults(below) }
  const articles = new ArticleStore(stores)
  return { ...stores, articles, articleList: new ArticleList({ ...stores, articles }) }
}

interface WithSources extends WithArticles {
  reader: FeedReader
  plainFeeds: PlainFeeds
  pageFeeds: PageFeeds
  filtered: FilteredFeeds
  sources: Sources
  feedIcons: FeedIcons
  entryRecords: EntryRecords
  pipes: Pipes
  outputFilters: OutputFilters
}

function addSourcesAndFilters(below: WithArticles): WithSources {
  const reader = new FeedReader(below)
  const shared = {
    ...below,
    reader,
    indexers: new Indexers({ ...below, reader }),
    entryRecords: new EntryRecords(below),
    filterRunner: new FilterRunner(below),
  }
  const [plainFeeds, pageFeeds, filtered] = [new PlainFeeds(shared), new PageFeeds(shared), new FilteredFeeds(shared)]
  const sources = new Sources(below.feeds, { feed: plainFeeds, page: pageFeeds, filtered })
  return {
    ...shared,
    plainFeeds,
    pageFeeds,
    filtered,
    sources,
    feedIcons: new FeedIcons(shared),
    pipes: new Pipes(shared),
    outputFilters: new OutputFilters(shared),
  }
}

interface WithDownloads extends WithSources {
  transferStore: TransferStore
  clientStore: ClientStore
  folders: KnownFolders
  engine: BuiltIn
  clients: Clients
  transfers: Transfers
}

function addDownloads(below: WithSources): WithDownloads {
  const stores = {
    ...below,
    transferStore: new TransferStore(below),
    clientStore: new ClientStore(below),
    folders: new KnownFolders(below.storage),
  }
  const destinations = { ...stores, engine: new BuiltIn(stores), clients: new Clients(stores) }
  return { ...destinations, transfers: new Transfers(destinations) }
}

interface WithRules extends WithDownloads {
  history: History
  taker: Taker
  manualAdds: ManualAdds
  rules: RuleStore
  showStore: ShowStore
  libraryEpisodes: LibraryEpisodes
  matcher: Matcher
  planning: Planning
  explainer: Explainer
  previewer: Previewer
  runner: Runner
  trackedShows: TrackedShows
  packs: Packs
  following: Following
  episodeChoices: EpisodeChoices
  replacements: Replacements
}

function addTakesAndRules(below: WithDownloads): WithRules {
  const stores = {
    ...below,
    rules: new RuleStore(below),
    showStore: new ShowStore(below),
    libraryEpisodes: new LibraryEpisodes(below),
    history: new History(below),
    torrentSources: new TorrentSources(below),
  }
  const matching = {
    ...stores,
    taker: new Taker({ ...stores, packs: new Packs(stores) }),
    matcher: new Matcher(stores),
  }
  const deciding = { ...matching, planning: new Planning(matching) }
  const running = {
    ...deciding,
    explainer: new Explainer(deciding),
    runner: new Runner(deciding),
    trackedShows: new TrackedShows(deciding),
  }
  return {
    ...running,
    manualAdds: new ManualAdds(running),
    previewer: new Previewer(running),
    packs: new Packs(running),
    following: new Following(running),
    episodeChoices: new EpisodeChoices(running),
    replacements: new Replacements(running),
  }
}

/** All of Weir's parts. Only `app` knows this type: each part declares the few others that it needs. */
export interface Services extends WithRules {
  documents: Documents
  publisher: Publisher
  fullTexts: FullTexts
  collector: Collector
  rescans: Rescans
  library: Library
  refresher: Refresher
  subscriptions: Subscriptions
  searcher: Searcher
  seeker: EpisodeSeeker
  showUpkeep: ShowUpkeep
  showViews: ShowViews
  targets: TargetStore
  notices: Notices
  snapshots: Snapshots
  /** Saves what is still only in memory. */
  flush(): Promise<void>
  scheduler: Scheduler
  tickets: Tickets
  undoStore: UndoStore
  undo: Undo
  signIns: SignIns
}

/** One that fails does not keep the others from being saved. */
async function flushStores({ articles, feeds, transferStore, history, settings }: WithRules): Promise<void> {
  const saves = await Promise.allSettled([
    articles.flush().then(() => feeds.flush()),
    transferStore.flush(),
    history.idle(),
    settings.idle(),
  ])
  for (const save of saves) if (save.status === 'rejected') throw save.reason
}

function addOutputsAndRefresh(below: WithRules): Services {
  const { feeds, settings, runner, workers, filtered, closing } = below
  const stories = new StoryReader(below)
  const spiders = new Spiders({ ...below, stories, readFeedConfig })
  const documents = new Documents({
    ...below,
    channelOfConfig: (path) => channelOfConfig(path, workers, filtered.addresses),
  })
  const fullTexts = new FullTexts({ ...below, stories })
  const collector: Collector = new Collector({ ...below, spiders, refreshesDone: () => refresher.idle() })
  const rescans = new Rescans(below)
  const library = new Library({ ...below, rescans })
  const stages: Stage[] = [documents, fullTexts, collector, { catchUp: () => void library.catchUp() }]
  const refresher = new Refresher({ ...below, stages })
  const searcher = new Searcher({ ...below, refresher })
  const seeker = new EpisodeSeeker({ ...below, searcher })
  const showUpkeep = new ShowUpkeep({ ...below, seeker, refreshesDone: () => refresher.idle() })
  stages.push(showUpkeep)
  const subscriptions = new Subscriptions({ ...below, refresher, stages, spiders })
  const [showViews, targets] = [new ShowViews(below, seeker), new TargetStore(below)]
  const flush = (): Promise<void> => flushStores(below)
  const snapshots = new Snapshots({ ...below, flush: () => below.history.check().then(flush) })
  const undoStore = new UndoStore(below)
  const sweepUndo = (): Promise<void> => undoStore.sweep().catch((error) => below.log.error(messageOf(error)))
  const scheduler = new Scheduler(
    (now) => [
      ...feeds.all
        .filter(({ enabled }) => enabled)
        .map((feed) => ({
          dueAt: dueAt(feed, settings.current.refreshMinutes, now),
          start: () => refresher.refresh(feed),
        })),
      { dueAt: now, start: () => runner.reviewIfDue() },
      { dueAt: now, start: () => showUpkeep.tick() },
      { dueAt: now, start: () => library.catchUp() },
      ...(undoStore.hasExpired ? [{ dueAt: now, start: sweepUndo }] : []),
      { dueAt: snapshots.dueAt, start: () => snapshots.takeDaily() },
    ],
    closing,
  )
  return {
    ...below,
    documents,
    publisher: new Publisher(below, documents),
    fullTexts,
    collector,
    rescans,
    library,
    refresher,
    subscriptions,
    searcher,
    seeker,
    showUpkeep,
    showViews,
    targets,
    notices: new Notices({ ...below, showViews, library, targets }),
    snapshots,
    flush,
    scheduler,
    tickets: new Tickets(),
    undoStore,
    undo: new Undo({ ...below, refresher, subscriptions, undoStore }),
    signIns: new SignIns(below),
  }
}

/** Makes the parts layer by layer, from the bottom. */
export function createServices(opening: Opening, closing: AbortSignal): Services {
  const articles = addArticles(makePlatform(opening, closing))
  return addOutputsAndRefresh(addTakesAndRules(addDownloads(addSourcesAndFilters(articles))))
}
