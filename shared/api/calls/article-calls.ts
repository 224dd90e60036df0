import * as z from 'zod'
import { articleQuerySchema } from '../../model/article'
import type { ArticlePage, ArticleView } from '../../model/article-view'
import type { CollectStatus } from '../../model/collect'
import type { FullText } from '../../model/full-text'
import { type SearchedFeed, searchWordsSchema } from '../../model/search'
import type { TakeView } from '../../model/take'
import type { RuleVerdict } from '../../model/verdict'
import { takes } from '../contract'
import { count, id, ids, ticket } from './inputs'

const query = articleQuerySchema.prefault({})

/** Articles, searching, full text and collecting. */
export const articleCalls = {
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
}
