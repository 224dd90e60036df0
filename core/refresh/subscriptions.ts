import { check } from '../../shared/api/contract'
import type { Collecting } from '../../shared/model/collect'
import { type Feed, type FeedChanges, type FeedDraft, feedDraftSchema } from '../../shared/model/feed'
import { InputError } from '../../shared/util/errors'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { checkFilters } from '../filters/filter-check'
import type { EventLog } from '../platform/event-log'
import type { Storage } from '../platform/storage/json-file'
import type { WorkerPool } from '../platform/workers/worker-pool'
import { dropLostSources, hasLostSources } from '../sources/filtered/lost-sources'
import type { FullReading } from '../sources/source'
import type { Sources } from '../sources/sources'
import { differ, isSameKind, traitsOf } from '../sources/traits'
import { markLinksToTry } from './link-trying'
import type { Refresher } from './refresher'
import type { Stage } from './stage'

interface Needs {
  storage: Storage
  workers: WorkerPool
  feeds: FeedStore
  articles: ArticleStore
  sources: Sources
  refresher: Refresher
  stages: Stage[]
  spiders: { check(typed: Collecting): Promise<Collecting> }
  entryRecords: { forget(feedId: string): Promise<void> }
  rules: { forgetFeeds(feedIds: string[]): Promise<void> }
  log: EventLog
}

/** Adds, changes and removes feeds of every kind, and tells the stages of each change. */
export class Subscriptions {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** `found` saves a fetch, when a preview has just made it. */
  async add(typed: FeedDraft, options: { found?: FullReading; signal?: AbortSignal } = {}): Promise<Feed> {
    const { feeds, sources, refresher, log } = this.#with
    const { draft, reading } = await sources.of(typed).checkNew(await this.#checkOutputs(typed), options)
    options.signal?.throwIfAborted()
    const [feed] = (await feeds.add([draft])) as [Feed]
    log.info(`Added feed ${feed.name}`)
    await refresher.refresh(feed, { reading })
    return feeds.get(feed.id)
  }

  async edit(id: string, changes: Partial<FeedDraft>, signal?: AbortSignal): Promise<Feed> {
    const { feeds, sources, refresher } = this.#with
    const before = feeds.get(id)
    const typed = check(feedDraftSchema, { ...before, ...changes })
    if (!isSameKind(before, typed)) throw new InputError('A feed cannot become another kind of feed')
    const draft = await this.#checkOutputs({ ...typed, name: typed.name || before.name }, before)
    const change = await sources.of(draft).checkEdit(before, draft, signal)
    signal?.throwIfAborted()
    const edited = await refresher.exclusively(id, () => feeds.edit(id, change(feeds.get(id))))
    if (differ(before, edited, 'url', 'access', 'source')) refresher.reread(id)

    const isRemade = traitsOf(edited).isMadeByWeir && differ(before, edited, 'access', 'source')
    if (edited.enabled && (isRemade || differ(before, edited, 'pipes'))) await refresher.refresh(edited)
    await refresher.exclusively(id, () => this.#tellStages(before, edited))
    return feeds.get(id)
  }

  /** Changes the feeds with one write. */
  editMany(ids: string[], changesOf: (feed: Feed) => FeedChanges): Promise<void> {
    const { feeds } = this.#with
    return this.#exclusively(ids, async () => {
      const before = ids.map((id) => feeds.get(id))
      await feeds.editMany(ids, changesOf)
      for (const feed of before) await this.#tellStages(feed, feeds.get(feed.id))
    })
  }

  async remove(ids: string[]): Promise<void> {
    const { feeds, articles, rules, entryRecords, stages, refresher, log } = this.#with
    const removed = [...new Set(ids)].map((id) => feeds.get(id))
    await this.#exclusively(ids, async () => {
      await rules.forgetFeeds(ids)
      await feeds.remove(ids)
      for (const { id } of removed) {
        await articles.remove(id)
        await entryRecords.forget(id)
      }
    })
    for (const { id, name } of removed) {
      refresher.reread(id)
      for (const stage of stages) stage.catchUp?.(id)
      log.info(`Removed feed ${name}`)
    }
    for (const follower of await this.dropLostSources())
      if (follower.enabled) await refresher.refresh(follower, { isFollowUp: true })
  }

  /** Takes removed feeds out of the filtered feeds that still name them, and gives those. */
  async dropLostSources(): Promise<Feed[]> {
    const { feeds, refresher, log } = this.#with
    const followers = feeds.all.filter((feed) => hasLostSources(feeds, feed))
    for (const { id, name } of followers) {
      await refresher.exclusively(id, () => dropLostSources(this.#with, id))
      log.info(`Feed ${name} no longer draws on a feed that was removed`)
    }
    return followers.flatMap(({ id }) => feeds.find(id) ?? [])
  }

  /**
   * Runs `task` while nothing is being merged into any of the feeds. Their turns are all asked for at once, so two such
   * tasks cannot block each other.
   */
  #exclusively(ids: string[], task: () => Promise<void>): Promise<void> {
    const { refresher } = this.#with
    const turns = Array.from(
      new Set(ids),
      (id) =>
        new Promise<() => void>((begin) => refresher.exclusively(id, () => new Promise<void>((end) => begin(end)))),
    )
    return Promise.all(turns).then((ends) =>
      task().finally(() => {
        for (const end of ends) end()
      }),
    )
  }

  async #checkOutputs(draft: FeedDraft, before?: Feed): Promise<FeedDraft> {
    const { pipes, collect } = draft
    if (pipes.output.length > 0 && !traitsOf(draft).isMadeByWeir)
      throw new InputError('Output filters are for a feed that Weir publishes. Make a filtered feed of this one.')
    for (const list of ['filters', 'output'] as const) await checkFilters(this.#with, pipes[list], before?.pipes[list])
    if (draft.searchUrl && traitsOf(draft).isDerived)
      throw new InputError('A filtered feed cannot be searched. Give its sources a search address.')
    // Only a change is checked, so that a spider which has since gone missing does not block other edits.
    const isNewlyCollecting = collect && (!before || differ(before, draft, 'collect'))
    return { ...draft, collect: isNewlyCollecting ? await this.#with.spiders.check(collect) : collect }
  }

  async #tellStages(before: Feed, feed: Feed): Promise<void> {
    if (differ(before, feed, 'detailsPages')) await markLinksToTry(this.#with, feed)
    for (const stage of this.#with.stages) if (await stage.onEdited?.(before, feed)) stage.catchUp?.(feed.id)
  }
}
