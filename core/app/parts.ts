import { join } from 'node:path'
import { ArticleList } from '../articles/article-list'
import { ArticleStore } from '../articles/article-store'
import { FeedStore } from '../articles/feed-store'
import { ClientStore } from '../downloads/clients/client-store'
import { Clients } from '../downloads/clients/clients'
import { BuiltIn } from '../downloads/engine/built-in'
import { TransferStore } from '../downloads/transfers/transfer-store'
import { Transfers } from '../downloads/transfers/transfers'
import { FilterRunner } from '../filters/filter-runner'
import { OutputFilters } from '../filters/output-filters'
import { Pipes } from '../filters/pipes'
import { Collector } from '../outputs/collect/collector'
import { FullTexts } from '../outputs/full-text/full-texts'
import { StoryReader } from '../outputs/full-text/story-reader'
import { Documents } from '../outputs/publish/documents'
import { Publisher } from '../outputs/publish/publisher'
import { EventLog } from '../platform/event-log'
import { Events } from '../platform/events'
import { Fetcher } from '../platform/fetch/fetcher'
import { HostPauses } from '../platform/fetch/host-pauses'
import { PageCache } from '../platform/fetch/page-cache'
import type { Host } from '../platform/host'
import { SettingsStore } from '../platform/settings/settings-store'
import { SettingsSync } from '../platform/settings/settings-sync'
import type { Storage } from '../platform/storage/json-file'
import { WorkerPool } from '../platform/workers/worker-pool'
import { Refresher } from '../refresh/refresher'
import { Scheduler } from '../refresh/scheduler'
import { Subscriptions } from '../refresh/subscriptions'
import { Matcher } from '../rules/matcher'
import { Previewer } from '../rules/previewer'
import { RuleStore } from '../rules/rule-store'
import { Runner } from '../rules/runner'
import { FeedReader } from '../sources/feed/feed-reader'
import { FilteredFeeds } from '../sources/filtered/filtered-feeds'
import { PageFeeds } from '../sources/page/page-feeds'
import { History } from '../takes/history'
import { ManualAdds } from '../takes/manual-adds'
import { Taker } from '../takes/taker'
import { TorrentSources } from '../takes/torrent-sources'

/** Weir's parts, in the order they are made. Each names the earlier ones that it needs. */
export interface Services {
  host: Host
  events: Events
  log: EventLog
  storage: Storage
  settings: SettingsStore
  sync: SettingsSync
  workers: WorkerPool
  fetcher: Fetcher
  pages: PageCache
  feeds: FeedStore
  articles: ArticleStore
  articleList: ArticleList
  reader: FeedReader
  filterRunner: FilterRunner
  pipes: Pipes
  outputFilters: OutputFilters
  filtered: FilteredFeeds
  pageFeeds: PageFeeds
  documents: Documents
  publisher: Publisher
  rules: RuleStore
  history: History
  transferStore: TransferStore
  engine: BuiltIn
  clientStore: ClientStore
  clients: Clients
  transfers: Transfers
  torrentSources: TorrentSources
  taker: Taker
  manualAdds: ManualAdds
  matcher: Matcher
  previewer: Previewer
  runner: Runner
  stories: StoryReader
  fullTexts: FullTexts
  collector: Collector
  refresher: Refresher
  subscriptions: Subscriptions
  scheduler: Scheduler
}

export interface Opening {
  configDir: string
  host: Host
  /** Without the folder's lock, nothing may be written. */
  readOnly?: boolean
  /** Hears of damage that is found while loading, before anyone can have subscribed. */
  onAlert?(message: string): void
}

export function createServices({ configDir, host, readOnly = false, onAlert }: Opening): Services {
  const events = new Events()
  events.subscribe((event) => event.type === 'alert' && onAlert?.(event.message))
  const log = new EventLog(readOnly ? null : configDir, events)
  const storage: Storage = { configDir, readOnly, alert: (message) => log.alert(message) }

  const parts = { host, events, log, storage } as Services
  parts.settings = new SettingsStore(parts)
  parts.sync = new SettingsSync(parts)
  parts.workers = new WorkerPool(host.bundleDir)
  parts.fetcher = new Fetcher(new HostPauses(storage))
  parts.pages = new PageCache(parts.fetcher, { dir: join(configDir, 'cache', 'pages') })
  parts.feeds = new FeedStore(parts)
  parts.articles = new ArticleStore(parts, (feedId) => parts.feeds.note(feedId, { validators: null }))
  parts.articleList = new ArticleList(parts)
  parts.reader = new FeedReader(parts)
  parts.filterRunner = new FilterRunner(parts)
  parts.pipes = new Pipes(parts)
  parts.outputFilters = new OutputFilters(parts)
  parts.filtered = new FilteredFeeds(parts)
  parts.pageFeeds = new PageFeeds(parts)
  parts.documents = new Documents(parts)
  parts.publisher = new Publisher(parts, parts.documents)
  parts.rules = new RuleStore(parts)
  parts.history = new History(parts)
  parts.transferStore = new TransferStore(parts)
  parts.engine = new BuiltIn(parts)
  parts.clientStore = new ClientStore(parts)
  parts.clients = new Clients(parts)
  parts.transfers = new Transfers(parts)
  parts.torrentSources = new TorrentSources(parts)
  parts.taker = new Taker(parts)
  parts.manualAdds = new ManualAdds(parts)
  parts.matcher = new Matcher(parts)
  parts.previewer = new Previewer(parts)
  parts.runner = new Runner(parts)
  parts.stories = new StoryReader(parts)
  parts.fullTexts = new FullTexts(parts)
  parts.collector = new Collector(parts)
  parts.refresher = new Refresher(parts)
  parts.subscriptions = new Subscriptions(parts)
  parts.scheduler = new Scheduler(parts)
  return parts
}
