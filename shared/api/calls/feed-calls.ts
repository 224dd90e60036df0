import * as z from 'zod'
import {
  accessSchema,
  type FeedDraft,
  type FeedPreview,
  type FeedView,
  feedChangesSchema,
  feedDraftSchema,
  type RefreshResult,
} from '../../model/feed'
import { type FolderView, folderSchema, namedFolderSchema } from '../../model/feed-folder'
import { type FilterPreview, ruleSetSchema } from '../../model/filtered-feed'
import { type PagePreview, type Proposal, pageSourceSchema } from '../../model/page-feed'
import type { PipeTrial } from '../../model/pipe-filter'
import { patch, takes } from '../contract'
import { count, id, ids, ticket } from './inputs'

/** Feeds, their folders and their pipe filters. */
export const feedCalls = {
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
}
