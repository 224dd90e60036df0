import { type Article, type ArticleQuery, feedIdOf, torrentLinkOf } from '../../../shared/model/article'
import type { ArticleView } from '../../../shared/model/article-view'
import { isDownloaded } from '../../../shared/model/take'
import { isWebLink } from '../../../shared/util/magnet'
import { itemView } from '../../articles/views'
import type { Services } from '../parts'
import type { Area } from './area'
import { rowOf, subjectOf } from './article-rows'

export function articleHandlers({
  articles,
  articleList,
  feeds,
  history,
  manualAdds,
  explainer,
  searcher,
  undo,
}: Services): Area<'articles'> {
  function views(chosen: readonly Article[]): ArticleView[] {
    return articles.withBodies(chosen, (article, body) => {
      const { id, read, updated = false, linkMayBeTorrent = false } = article
      const take = history.fateOf(article)
      const fate = { downloaded: take !== null && isDownloaded(take), take: take && history.view(take) }
      return { id, feedId: feedIdOf(id), ...itemView(article, body), read, updated, linkMayBeTorrent, ...fate }
    })
  }

  /** Gives a search's results the rules' verdicts. */
  async function judged<Shown>(chosen: Article[], shown: Shown[], { search }: ArticleQuery): Promise<Shown[]> {
    if (search === null) return shown
    const verdicts = await explainer.verdictsOnResults(chosen, search)
    return shown.map((one, at) => ({ ...one, verdict: verdicts[at] }))
  }

  return {
    async 'articles.page'({ query, offset: asked, limit, anchor, cursor }) {
      const list = articleList.lines(query)
      const indexOf = (id?: string): number => {
        const article = id && articles.find(id)
        return article ? list.indexOf(article) : -1
      }
      const anchorIndex = indexOf(anchor?.id)
      const shift = anchor && anchorIndex >= 0 ? anchorIndex - anchor.index : 0
      const offset = Math.max(Math.min(asked + shift, list.length - limit), 0)
      await list.load?.(offset, offset + limit)
      const chosen = list.slice(offset, offset + limit)
      articleList.holdFor(query, chosen)
      return {
        total: list.length,
        offset,
        rows: await judged(
          chosen.map((line) => subjectOf(history, line)),
          chosen.map((line) => rowOf(history, line)),
          query,
        ),
        shift,
        cursorIndex: indexOf(cursor),
      }
    },
    'articles.ids': ({ query, from, to }) =>
      articleList
        .lines(query)
        .slice(from, to + 1)
        .map((line) => subjectOf(history, line).id),
    'articles.behind'({ query, ids }) {
      const lines = articleList.lines(query)
      return articles.findAll(ids).flatMap((article) => lines.behind(article).map(({ id }) => id))
    },
    'articles.list'({ query, limit }) {
      const chosen = articleList.query(query).slice(0, limit)
      return judged(chosen, views(chosen), query)
    },
    'articles.get': ({ id }) => views([articles.get(id)])[0] as ArticleView,
    'articles.links': ({ ids }) => articles.findAll(ids).flatMap(({ torrent, link }) => torrent?.url ?? link ?? []),
    'articles.pageLink'({ id }) {
      const { link } = articles.get(id)
      return link && isWebLink(link) ? link : null
    },
    'articles.mark': ({ ids, read, isByChoosing }) =>
      (isByChoosing ? articles : undo).mark(articles.findAll(ids), read),
    async 'articles.toggleRead'({ ids }) {
      const chosen = articles.findAll(ids)
      const read = chosen.some((article) => !article.read)
      await undo.mark(chosen, read)
      return { read }
    },
    'articles.markFeed'({ feedId, among }) {
      const chosen = (feedId === null ? among : [feedId])?.map((id) => feeds.get(id)) ?? feeds.all
      return undo.mark(
        chosen.flatMap(({ id }) => articles.of(id).articles),
        true,
      )
    },
    async 'articles.download'({ ids, torrentsOnly }) {
      await searcher.keep(ids)
      const chosen = articles.findAll(ids).filter((article) => !torrentsOnly || torrentLinkOf(article) !== null)
      const takes = await Promise.all(chosen.map((article) => manualAdds.download(article)))
      return takes.map((take) => history.view(take))
    },
    'articles.why': ({ id }) => explainer.why(articles.get(id)),
  }
}
