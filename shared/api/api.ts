import * as z from 'zod'
import { articleQuerySchema } from '../model/article'
import type { ArticlePage, ArticleView } from '../model/article-view'
import type { BackupFile, RestoreReport } from '../model/backup'
import { type Certificate, certificateSchema } from '../model/certificate'
import { type ClientDraft, type ClientView, clientDraftSchema } from '../model/client'
import type { CollectStatus } from '../model/collect'
import {
  accessSchema,
  type FeedDraft,
  type FeedPreview,
  type FeedView,
  feedChangesSchema,
  feedDraftSchema,
  type RefreshResult,
} from '../model/feed'
import { type FolderView, folderSchema, namedFolderSchema } from '../model/feed-folder'
import { type FilterPreview, ruleSetSchema } from '../model/filtered-feed'
import type { FullText } from '../model/full-text'
import { type Export, exportKindSchema, type ImportReport, importKindSchema } from '../model/imports'
import type { LibraryEntry } from '../model/library'
import { type TargetDraft, type TargetView, targetDraftSchema } from '../model/notice'
import { type PagePreview, type Proposal, pageSourceSchema } from '../model/page-feed'
import type { PipeTrial } from '../model/pipe-filter'
import type { ProblemView } from '../model/problem'
import { type RememberedEpisode, type RuleDraft, type RuleView, type RunSummary, ruleDraftSchema } from '../model/rule'
import { type SearchedFeed, searchWordsSchema } from '../model/search'
import type { Settings } from '../model/settings'
import { numberingSchema, placeSchema } from '../model/show'
import type { EpisodeDetails, ShowSearch, ShowView } from '../model/show-view'
import { type Placement, placementSchema, type TakeView } from '../model/take'
import type { Offer, Recheck, Removal, TransferDetails, TransferView } from '../model/transfer'
import { QUEUE_MOVES } from '../model/transfer'
import type { Undoable } from '../model/undo'
import type { Caught, Preview, RuleVerdict } from '../model/verdict'
import { type WebStatus, webPasswordSchema } from '../model/web'
import { type Caller, patch, takes } from './contract'

const id = z.string()
const ids = z.array(id)
const names = z.array(z.string().trim().min(1, 'cannot be blank')).default([])
const count = z.int().min(0)
/** Any text of the caller's, by which `calls.abandon` can stop the call. */
const ticket = z.string().optional()
const query = articleQuerySchema.prefault({})

export interface LogEntry {
  time: string
  level: 'info' | 'warning' | 'error'
  message: string
}

export interface Status {
  nextRefreshAt: string | null
  /** How many takes are under way, plus the transfers that can still make progress. */
  unfinished: number
}

/** Everything a front end can ask of Weir. */
export const calls = {
  'calls.abandon': takes({ ticket: z.string() }).gives<void>().forBrowsers(),

  'feeds.list': takes({}).gives<FeedView[]>().forBrowsers(),
  /** The picture in base 64, if its site has one. */
  'feeds.icon': takes({ id }).gives<string | null>().forBrowsers(),
  /** A feed with its secrets, for editing. */
  'feeds.draft': takes({ id }).gives<FeedDraft>().forBrowsers(),
  'feeds.preview': takes({ feed: feedDraftSchema, ticket }).gives<FeedPreview>().forBrowsers(),
  'feeds.propose': takes({ url: z.string(), access: accessSchema.prefault({}), ticket })
    .gives<Proposal[]>()
    .forBrowsers(),
  'feeds.previewPage': takes({
    source: pageSourceSchema,
    access: accessSchema.prefault({}),
    ticket,
  })
    .gives<PagePreview>()
    .forBrowsers(),
  'feeds.previewFilter': takes({ sets: z.array(ruleSetSchema) })
    .gives<FilterPreview>()
    .forBrowsers(),
  /** Where another reader can get the feed. A feed that Weir makes is there only while Weir publishes. */
  'feeds.address': takes({ id }).gives<{ url: string; isPublished: boolean }>().forBrowsers(),
  /** What else removing the feeds would change, in sentences. */
  'feeds.removalNotes': takes({ ids }).gives<string[]>().forBrowsers(),
  'feeds.add': takes({ feed: feedDraftSchema, ticket }).gives<FeedView>().forBrowsers(),
  'feeds.edit': takes({ id, changes: patch<FeedDraft>(), ticket }).gives<FeedView>().forBrowsers(),
  'feeds.remove': takes({ id }).gives<void>().forBrowsers(),
  /** Changes all of them or none. */
  'feeds.editMany': takes({ ids, changes: feedChangesSchema }).gives<void>().forBrowsers(),
  'feeds.removeMany': takes({ ids }).gives<void>().forBrowsers(),
  /** How many of these feeds' stored articles Run Rules Now would add, once they are in `folder` if one is given. */
  'feeds.caught': takes({ ids, folder: folderSchema.optional() }).gives<{ count: number }>().forBrowsers(),
  /** One feed, those of `ids` that are switched on, or else all that are. */
  'feeds.refresh': takes({ id: id.optional(), ids: ids.optional() }).gives<RefreshResult[]>().forBrowsers(),

  'folders.list': takes({}).gives<FolderView[]>().forBrowsers(),
  /** Renames or moves a folder of feeds. The rules that read it follow. */
  'folders.rename': takes({ path: namedFolderSchema, to: namedFolderSchema }).gives<{ path: string }>().forBrowsers(),
  /** The folders inside it go too, and their feeds move to its parent. Rules stop reading them. */
  'folders.remove': takes({ path: namedFolderSchema }).gives<void>().forBrowsers(),

  /** Runs the draft's filters on one entry, chosen by its place or by words of its title. */
  'pipes.try': takes({
    id: id.optional(),
    feed: feedDraftSchema,
    entry: z.union([count, z.string()]).default(0),
  }).gives<PipeTrial>(),
  /** A published feed after its output filters. Their files are written too. */
  'pipes.output': takes({ id }).gives<{ document: string }>(),

  'articles.page': takes({
    query,
    offset: count,
    limit: count,
    anchor: z.object({ id, index: count }).optional(),
    cursor: id.optional(),
  })
    .gives<ArticlePage>()
    .forBrowsers(),
  'articles.ids': takes({ query, from: count, to: count }).gives<string[]>().forBrowsers(),
  /** The articles that these rows stand for: with a closed group, all of its releases. */
  'articles.behind': takes({ query, ids }).gives<string[]>().forBrowsers(),
  'articles.list': takes({ query, limit: count.optional() }).gives<ArticleView[]>().forBrowsers(),
  'articles.get': takes({ id }).gives<ArticleView>().forBrowsers(),
  'articles.links': takes({ ids }).gives<string[]>().forBrowsers(),
  /** The address of the article's page, to open. A browser is given it without secrets, or is told why not. */
  'articles.pageLink': takes({ id }).gives<string | null>().forBrowsers(),
  /** Undo is offered for many, but not for those that were only read by choosing their row. */
  'articles.mark': takes({ ids, read: z.boolean(), isByChoosing: z.boolean().default(false) })
    .gives<void>()
    .forBrowsers(),
  /** Marks the articles read, or unread if all are read already. Gives the new mark. */
  'articles.toggleRead': takes({ ids }).gives<{ read: boolean }>().forBrowsers(),
  /** With a null feed, marks the feeds of `among`, or else every feed. */
  'articles.markFeed': takes({ feedId: id.nullable(), among: ids.optional() }).gives<void>().forBrowsers(),
  'articles.download': takes({ ids, torrentsOnly: z.boolean().default(false) })
    .gives<TakeView[]>()
    .forBrowsers(),
  'articles.why': takes({ id }).gives<RuleVerdict[]>().forBrowsers(),

  /** Asks every feed that can be searched. The results are listed with `query.search`, also while more are coming. */
  'search.run': takes({ words: searchWordsSchema, ticket }).gives<SearchedFeed[]>().forBrowsers(),
  'search.progress': takes({ words: searchWordsSchema }).gives<SearchedFeed[]>().forBrowsers(),

  'fullText.get': takes({ id }).gives<FullText | null>().forBrowsers(),
  /** A page that fails is no error: the answer says why. */
  'fullText.fetch': takes({ id, again: z.boolean().default(false) })
    .gives<FullText>()
    .forBrowsers(),
  'collect.status': takes({ feedId: id.optional() }).gives<CollectStatus>(),
  /** Resolves once no full text is being fetched and nothing is being collected. */
  'pages.settled': takes({}).gives<void>().forBrowsers(),

  'rules.list': takes({}).gives<RuleView[]>().forBrowsers(),
  'rules.add': takes({ rule: ruleDraftSchema }).gives<RuleView>().forBrowsers(),
  'rules.edit': takes({ id, changes: patch<RuleDraft>() }).gives<RuleView>().forBrowsers(),
  /** Changes all of the rules, or none. */
  'rules.editMany': takes({ ids, changes: patch<RuleDraft>() }).gives<RuleView[]>().forBrowsers(),
  /** What these rules would catch of the stored articles after the changes. It changes nothing. */
  'rules.countCaught': takes({ ids, changes: patch<RuleDraft>().default({}) })
    .gives<Caught>()
    .forBrowsers(),
  'rules.remove': takes({ ids }).gives<void>().forBrowsers(),
  'rules.duplicate': takes({ id }).gives<RuleView>().forBrowsers(),
  /** Puts the rules together, in their present order, with `to` other rules before them. */
  'rules.move': takes({ ids, to: count }).gives<void>().forBrowsers(),
  /** Changes nothing. `quick` judges only the newest matches when there are very many. */
  'rules.preview': takes({
    id: id.optional(),
    rule: ruleDraftSchema,
    limit: count.optional(),
    quick: z.boolean().default(false),
    /** The article that the rule is being made from. It counts as unread, and wins over other releases. */
    chosenId: id.optional(),
  })
    .gives<Preview>()
    .forBrowsers(),
  /** With an id, adds only what that rule's preview shows. */
  'rules.run': takes({ id: id.optional(), chosenId: id.optional() }).gives<RunSummary>().forBrowsers(),
  /** Resolves once no take is under way. */
  'rules.settled': takes({}).gives<void>().forBrowsers(),
  'rules.episodes': takes({ id }).gives<RememberedEpisode[]>().forBrowsers(),
  'rules.forget': takes({ id, key: z.string() }).gives<void>().forBrowsers(),

  /** With `latest`, each show has at most that many of its episodes. */
  'shows.list': takes({ followedOnly: z.boolean().default(false), latest: count.optional() })
    .gives<ShowView[]>()
    .forBrowsers(),
  /** How many shows need the user. It costs less than the list. */
  'shows.needingYou': takes({}).gives<{ count: number }>().forBrowsers(),
  'shows.get': takes({ id }).gives<ShowView>().forBrowsers(),
  'shows.episode': takes({ id, place: placeSchema }).gives<EpisodeDetails>().forBrowsers(),
  /** The rule that would follow a show. It has an id if one does already. */
  'shows.draft': takes({
    from: z.union([
      z.object({ articleId: id }),
      z.object({ name: z.string(), reading: ruleDraftSchema.pick({ feeds: true, folders: true }).optional() }),
    ]),
  })
    .gives<{
      id?: string
      rule: RuleDraft
      chosenId?: string
    }>()
    .forBrowsers(),
  /** Saves such a rule, and takes what is due of the stored articles. */
  'shows.follow': takes({ id: id.optional(), rule: ruleDraftSchema, chosenId: id.optional() })
    .gives<ShowView>()
    .forBrowsers(),
  /** Adding another show's name merges the two. A name or a season's numbering that is removed is not learnt again. */
  'shows.edit': takes({
    id,
    addNames: names,
    removeNames: names,
    addNumberings: z.array(numberingSchema).default([]),
    removeSeasons: z.array(count).default([]),
  })
    .gives<ShowView>()
    .forBrowsers(),
  'shows.unfollow': takes({ id }).gives<void>().forBrowsers(),
  /** `id` is a question's. */
  'shows.answer': takes({ id, yes: z.boolean() }).gives<void>().forBrowsers(),
  /** Looks for the missing episodes of one show, or of all that are followed, and takes what their rules want. */
  'shows.search': takes({ id: id.optional() }).gives<ShowSearch>().forBrowsers(),
  /** I have it, or Skip it. Null takes either back. */
  'shows.mark': takes({ id, place: placeSchema, as: z.enum(['had', 'skipped']).nullable() })
    .gives<ShowView>()
    .forBrowsers(),
  /** Try another. */
  'shows.replace': takes({ id, place: placeSchema }).gives<ShowSearch>().forBrowsers(),
  /** Take this, to where the show's rule would send it. */
  'shows.take': takes({ id, articleId: id }).gives<TakeView>().forBrowsers(),

  'library.list': takes({ infoHash: z.string().optional(), unplacedOnly: z.boolean().default(false) })
    .gives<LibraryEntry[]>()
    .forBrowsers(),
  /** Tries again whatever waits or was left out. */
  'library.retry': takes({}).gives<void>().forBrowsers(),
  /** Resolves once what has just finished is sorted. */
  'library.settled': takes({}).gives<void>().forBrowsers(),
  /** The path that a release would get under this rule. Null without a library, or if the title names no episode. */
  'library.example': takes({ rule: ruleDraftSchema, title: z.string().max(1000) })
    .gives<string | null>()
    .forBrowsers(),
  /** Tells the media server to rescan now. */
  'library.rescan': takes({}).gives<void>().forBrowsers(),
  /** What becomes of the `openEpisode` of a removed transfer. */
  'shows.afterRemoval': takes({ takeId: id, choice: z.enum(['another', 'skip']) })
    .gives<RunSummary>()
    .forBrowsers(),

  /** Newest first. */
  'undo.list': takes({}).gives<Undoable[]>().forBrowsers(),
  /** Without an id, the newest. */
  'undo.run': takes({ id: id.optional() }).gives<Undoable>().forBrowsers(),

  'history.page': takes({ filter: z.string().default(''), offset: count.default(0), limit: count.optional() })
    .gives<{
      total: number
      rows: TakeView[]
    }>()
    .forBrowsers(),
  /** Retry, or Download again. */
  'history.again': takes({ id }).gives<TakeView>().forBrowsers(),

  /** `source` is a magnet, a link or the path of a .torrent file. */
  'offers.open': takes({
    from: z.union([z.object({ articleId: id }), z.object({ source: z.string() })]),
  })
    .gives<Offer>()
    .forBrowsers(),
  'offers.get': takes({ id, skipFiles: z.array(count).default([]) })
    .gives<Offer>()
    .forBrowsers(),
  'offers.place': takes({ choices: patch<Placement>() }).gives<Placement>().forBrowsers(),
  'offers.accept': takes({ id, placement: placementSchema }).gives<TakeView>().forBrowsers(),
  'offers.close': takes({ id }).gives<void>().forBrowsers(),

  'transfers.list': takes({}).gives<TransferView[]>().forBrowsers(),
  'transfers.details': takes({ infoHash: id }).gives<TransferDetails>().forBrowsers(),
  'transfers.pause': takes({ infoHash: id }).gives<void>().forBrowsers(),
  /** With `anyway`, the transfer stops waiting for an absent folder, and uses the path as it is now. */
  'transfers.resume': takes({ infoHash: id, anyway: z.boolean().default(false) })
    .gives<void>()
    .forBrowsers(),
  /** `openEpisode` is the unfinished episode that a rule would now take again. */
  'transfers.remove': takes({ infoHash: id, deleteFiles: z.boolean() })
    .gives<Removal & { openEpisode?: { takeId: string; label: string } }>()
    .forBrowsers(),
  /** Resolves once the files are hashed. With `repair`, what differs is then fetched again and replaced. */
  'transfers.recheck': takes({ infoHash: id, repair: z.boolean().default(false) })
    .gives<Recheck>()
    .forBrowsers(),
  /** Resolves once the files are there. */
  'transfers.move': takes({ infoHash: id, folder: z.string().min(1) })
    .gives<void>()
    .forBrowsers(),
  /** Moves unfinished downloads in their clients' queues. They keep their order among themselves. */
  'transfers.queue': takes({ infoHashes: z.array(id), to: z.enum(QUEUE_MOVES) })
    .gives<void>()
    .forBrowsers(),
  /** Asks the transfer's trackers for peers now. */
  'transfers.announce': takes({ infoHash: id }).gives<void>().forBrowsers(),
  'transfers.setInOrder': takes({ infoHash: id, inOrder: z.boolean() }).gives<void>().forBrowsers(),
  /** Ticks and unticks files, by their places in `transfers.details`. */
  'transfers.chooseFiles': takes({
    infoHash: id,
    want: z.array(count).default([]),
    skip: z.array(count).default([]),
  })
    .gives<void>()
    .forBrowsers(),

  /** The folders in which a browser may save, or with a path, the folders inside that one. */
  'places.list': takes({ path: z.string().optional() }).gives<{ folders: string[] }>().forBrowsers(),

  /** qBittorrent profiles in their usual places. */
  'imports.find': takes({}).gives<string[]>(),
  'clients.list': takes({}).gives<ClientView[]>().forBrowsers(),
  'clients.add': takes({ client: clientDraftSchema }).gives<ClientView>(),
  'clients.edit': takes({ name: id, changes: patch<ClientDraft>() }).gives<ClientView>(),
  'clients.remove': takes({ name: id }).gives<void>(),
  /** Tries a saved client, one with unsaved changes, or a new one. It fails with the reason. */
  'clients.test': takes({ name: id.optional(), changes: patch<ClientDraft>().default({}) }).gives<{
    message: string
  }>(),

  'notices.list': takes({}).gives<TargetView[]>(),
  'notices.add': takes({ target: targetDraftSchema }).gives<TargetView>(),
  'notices.edit': takes({ id, changes: patch<TargetDraft>() }).gives<TargetView>(),
  'notices.remove': takes({ id }).gives<void>(),
  /** Tries a saved target, one with unsaved changes, or a new one. It fails with the reason. */
  'notices.test': takes({ id: id.optional(), changes: patch<TargetDraft>().default({}) }).gives<{ message: string }>(),
  /** Resolves once what is due has been tried. With `retry`, a failing target is tried before its turn. */
  'notices.flush': takes({ retry: z.boolean().default(false) }).gives<void>(),
  'backups.save': takes({ path: z.string() }).gives<BackupFile>(),
  /** Those that Weir has made by itself, newest first. */
  'backups.list': takes({}).gives<BackupFile[]>(),
  /** Takes the day's snapshot if it is due. A running Weir does so by itself. */
  'backups.daily': takes({}).gives<void>(),
  'backups.restore': takes({ path: z.string(), dryRun: z.boolean().default(false) }).gives<RestoreReport>(),

  /** What needs the user, the most pressing first. */
  'problems.list': takes({}).gives<ProblemView[]>().forBrowsers(),

  'imports.run': takes({ kind: importKindSchema, path: z.string(), dryRun: z.boolean() })
    .gives<ImportReport>()
    .forBrowsers(),
  /** With a path, the export is also saved there. */
  'exports.run': takes({ kind: exportKindSchema, path: z.string().optional() }).gives<Export>().forBrowsers(),

  'certificates.list': takes({}).gives<{ accepted: Certificate[]; refused: Certificate[] }>().forBrowsers(),
  'certificates.accept': takes(certificateSchema.shape).gives<Certificate>(),
  'certificates.remove': takes({ host: z.string() }).gives<void>(),

  /** The network interfaces that are connected now. */
  'settings.interfaces': takes({}).gives<{ name: string; addresses: string[] }[]>(),
  /** Why feeds are not being published although they should be. Setting `publish` tries again, and fails with the reason. */
  'settings.publishing': takes({}).gives<{ problem: string | null }>(),
  /** The proxy's login is masked. */
  'settings.get': takes({}).gives<Settings>().forBrowsers(),
  'settings.set': takes({ changes: patch<Settings>() }).gives<Settings>().forBrowsers(),
  'log.list': takes({ limit: count.optional() }).gives<LogEntry[]>().forBrowsers(),
  'status.get': takes({}).gives<Status>().forBrowsers(),

  'web.status': takes({}).gives<WebStatus>().forBrowsers(),
  /** It ends every session. */
  'web.setPassword': takes({ password: webPasswordSchema }).gives<void>(),
  /** One, or else all. */
  'web.endSessions': takes({ id: id.optional() }).gives<{ count: number }>().forBrowsers(),
}
export type Calls = typeof calls

export const TOPICS = [
  'feeds',
  'articles',
  'rules',
  'history',
  'transfers',
  'offers',
  'fullText',
  'collect',
  'clients',
  'certificates',
  'search',
  'shows',
  'notices',
  'problems',
  'library',
  'undo',
  'settings',
  'web',
  'log',
] as const
export type Topic = (typeof TOPICS)[number]

export interface Notice {
  kind: 'added' | 'finished' | 'failed' | 'matched'
  title: string
}

/** Everything Weir tells a front end unasked. */
export type WeirEvent =
  | { type: 'changed'; topics: Topic[] }
  /** All that is stored may have changed, as after a restore or a lost connection. */
  | { type: 'reopened' }
  | { type: 'log'; entry: LogEntry }
  | { type: 'notice'; notice: Notice }
  /** A stored file was damaged or cannot be written: the user must see this. */
  | { type: 'alert'; message: string }

export interface Api {
  call: Caller<Calls>
  subscribe(listener: (event: WeirEvent) => void): () => void
}
