import { type Article, torrentLinkOf } from '../../shared/model/article'
import { because } from '../../shared/model/reason'
import { isDealtWith } from '../../shared/model/take'
import type { ArticleStore } from '../articles/article-store'
import { fingerprintOf, recognise } from '../articles/fingerprint'
import { merge } from '../articles/merge'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { History } from '../takes/history'
import { place } from '../takes/placement'
import type { ImportedFeed } from './bundle'

interface Needs {
  articles: ArticleStore
  history: History
  settings: SettingsStore
}

export interface Handled {
  article: Article
  feedName: string
}

/** The feed's read articles that the history does not know yet, under the ids that they have or will get here. */
export function newlyHandled(
  { articles, history }: Needs,
  feed: { id: string; name: string },
  imported: ImportedFeed['articles'] = [],
): Handled[] {
  const read = imported.filter((item) => item.read && torrentLinkOf(item))
  if (read.length === 0) return []
  const { fresh } = merge(feed.id, { articles: [], dropped: [] }, read, Date.now())
  const stored = articles.of(feed.id).articles
  const matches = recognise(fresh.map(fingerprintOf), stored.map(fingerprintOf))
  return fresh
    .map((article, index) => stored[matches[index] ?? -1] ?? article)
    .filter((article) => !history.takesOf(article).some(isDealtWith))
    .map((article) => ({ article, feedName: feed.name }))
}

/** Writes the handled articles into the history, where they outlast a read mark, the article and its feed. */
export async function recordHandled(
  { articles, history, settings }: Needs,
  handled: Handled[],
  program: string,
): Promise<void> {
  const common = {
    status: 'handled',
    reason: because('handled-elsewhere', { program }),
    ruleId: null,
    ruleName: null,
    episode: null,
    placement: place(settings.current, {}),
  } as const
  await Promise.all(handled.map((one) => history.add({ ...common, ...one, articleId: one.article.id })))
  articles.mark(articles.findAll(handled.map(({ article }) => article.id)), true)
}
