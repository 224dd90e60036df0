import type { Rule } from '../../../shared/model/rule'
import { putBack } from '../../../shared/util/collections'
import type { ArticleStore } from '../../articles/article-store'
import { fromColumns, toColumns } from '../../articles/columns'
import type { FeedStore } from '../../articles/feed-store'
import type { EntryRecords } from '../../filters/entry-records'
import type { Refresher } from '../../refresh/refresher'
import type { Subscriptions } from '../../refresh/subscriptions'
import { NO_FEEDS_LEFT, type RuleStore } from '../../rules/rule-store'
import { traitsOf } from '../../sources/traits'
import type { LostFeeds } from './losses'

export interface FeedNeeds {
  feeds: FeedStore
  articles: ArticleStore
  entryRecords: EntryRecords
  rules: RuleStore
  refresher: Refresher
  subscriptions: Subscriptions
}

/** All that removing these feeds takes away. */
export function lossOfFeeds({ feeds, articles, entryRecords, rules }: FeedNeeds, ids: Set<string>): LostFeeds {
  return {
    kind: 'feeds',
    feeds: feeds.all.flatMap((feed, index) => {
      if (!ids.has(feed.id)) return []
      const content = articles.of(feed.id)
      const bodies = Object.fromEntries(articles.withBodies(content.articles, ({ id }, body) => [id, body] as const))
      return { index, entry: { ...feed }, columns: toColumns(content), bodies, records: entryRecords.load(feed.id) }
    }),
    readers: rules.all
      .filter((rule) => rule.feeds !== 'all' && rule.feeds.some((id) => ids.has(id)))
      .map(({ id, feeds, enabled, problem }) => ({ id, feeds, enabled, problem })),
    followers: feeds.all.flatMap((feed) => {
      const follows = !ids.has(feed.id) && traitsOf(feed).drawsOn.some((id) => ids.has(id))
      return follows && feed.source.kind === 'filtered' ? { id: feed.id, sets: feed.source.sets } : []
    }),
  }
}

/** Each step leaves alone what is back already, so an undo that a crash cut short can be done again. */
export async function restoreFeeds(needs: FeedNeeds, loss: LostFeeds): Promise<void> {
  const { feeds, articles, entryRecords, refresher, subscriptions } = needs
  const absent = loss.feeds.filter(({ entry }) => !feeds.find(entry.id))
  for (const { entry } of absent) feeds.refuseDuplicate(entry.url)
  // The articles come before their feed, so that no refresh can take them for new.
  for (const { entry, columns, bodies, records } of absent) {
    const content = { removed: [], mostListed: 0, ...fromColumns(columns) }
    await articles.commit(entry.id, { ...content, fresh: [], revisions: [], bodies: new Map(Object.entries(bodies)) })
    if (records) await entryRecords.save(entry.id, records)
  }
  await feeds.restore(absent)

  const ids = new Set(loss.feeds.map(({ entry }) => entry.id))
  await restoreReaders(needs.rules, loss.readers, ids)
  for (const follower of loss.followers) await restoreSources(needs, follower, ids)
  await subscriptions.dropLostSources()
  for (const follower of loss.followers.flatMap(({ id }) => feeds.find(id) ?? []))
    if (follower.enabled) await refresher.refresh(follower, { isFollowUp: true })
}

/** What the user has changed in a rule since then stays. */
function restoreReaders(rules: RuleStore, readers: LostFeeds['readers'], ids: Set<string>): Promise<void> {
  const byId = new Map(readers.map((reader) => [reader.id, reader]))
  return rules.rewrite((rule): Rule => {
    const [before, now] = [byId.get(rule.id), rule.feeds]
    if (!before || before.feeds === 'all' || now === 'all') return rule
    const feeds = [...new Set([...before.feeds.filter((id) => ids.has(id) || now.includes(id)), ...now])]
    const { enabled, problem } = rule.problem === NO_FEEDS_LEFT ? before : rule
    return { ...rule, feeds, enabled, problem }
  })
}

function restoreSources(
  { feeds, refresher }: FeedNeeds,
  before: LostFeeds['followers'][number],
  ids: Set<string>,
): Promise<void> {
  return refresher.exclusively(before.id, async () => {
    const source = feeds.find(before.id)?.source
    // Once sets have been added or removed, there is no telling which of them had the source.
    if (source?.kind !== 'filtered' || source.sets.length !== before.sets.length) return
    const sets = source.sets.map((set, at) => {
      const has = new Set(set.sources.flatMap((one) => ('feedId' in one ? one.feedId : [])))
      const lost = (before.sets[at]?.sources ?? []).flatMap((entry, index) =>
        'feedId' in entry && ids.has(entry.feedId) && !has.has(entry.feedId) ? { index, entry } : [],
      )
      return { ...set, sources: putBack(set.sources, lost) }
    })
    await feeds.edit(before.id, { source: { ...source, sets } })
    refresher.reread(before.id)
  })
}
