import { ExternalLink } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ArticleView } from '../../shared/model/article-view'
import { describeOffer } from '../../shared/model/article-words'
import { describeDuty } from '../../shared/model/seeding-duty'
import { shownCategories } from '../../shared/model/torznab-categories'
import { describeEpisode } from '../../shared/release/describe'
import { formatMoment } from '../../shared/util/dates'
import { isWebLink } from '../../shared/util/magnet'
import { maskUrl } from '../../shared/util/secrets'
import { plural } from '../../shared/util/units'
import { runCommand } from '../app/actions'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { attempt } from '../app/toasts'
import { findFeed } from '../feeds/feeds-store'
import { ArticleText } from '../full-text/article-text'
import { Fate } from '../history/fate'
import { Button } from '../ui/button'
import { canFollow, downloadArticles } from './article-actions'
import { useArticles } from './articles-store'

function chipsOf(article: ArticleView): string[] {
  const { release, categories, duty } = article
  const chips = [
    describeEpisode(release),
    release.resolution && `${release.resolution}p`,
    ...describeOffer(article),
    duty && `Asks for ${describeDuty(duty)} of seeding`,
    ...shownCategories(categories).slice(0, 4),
  ]
  return [...new Set(chips.filter((chip) => typeof chip === 'string'))]
}

function Article({ article }: { article: ArticleView }): ReactNode {
  const { title, feedId, published, take, link, torrent, linkMayBeTorrent, downloaded } = article
  return (
    <article className="reader" tabIndex={0} aria-label={title}>
      <div className="reader-head">
        <h2>{title || 'Untitled'}</h2>
        <Button onClick={() => runCommand('why')}>Why?</Button>
        {canFollow(article) && <Button onClick={() => runCommand('follow')}>Follow…</Button>}
        <Button onClick={() => runCommand('createRule')}>Create Rule from Title…</Button>
        {(torrent || linkMayBeTorrent) && !downloaded && (
          <Button look="primary" onClick={() => attempt(downloadArticles([article.id]))}>
            Download
          </Button>
        )}
      </div>
      <div className="chips">
        <span className="muted">
          {[findFeed(feedId)?.name, published && formatMoment(Date.parse(published))].filter(Boolean).join(' · ')}
        </span>
        {chipsOf(article).map((chip) => (
          <span key={chip} className="chip">
            {chip}
          </span>
        ))}
      </div>
      {take && <Fate take={take} />}
      <ArticleText article={article} />
      {link && isWebLink(link) && (
        <Button look="link" onClick={() => runCommand('openPage')}>
          <span className="clipped">{maskUrl(link).replace(/^https?:\/\//, '')}</span>
          <ExternalLink />
        </Button>
      )}
    </article>
  )
}

export function ArticleReader(): ReactNode {
  const { ids } = useArticles((state) => state.chosen)
  const id = ids.size === 1 ? ([...ids][0] ?? null) : null
  const { value, error } = useLive(['articles'], id, id ? () => call('articles.get', { id }) : null)
  if (id && value) return <Article key={value.id} article={value} />
  if (ids.size < 2) return <p className="placeholder">{(id && error) || 'Choose an article to read it here.'}</p>
  return (
    <div className="placeholder row">
      {plural(ids.size, 'article')} chosen
      <Button onClick={() => runCommand('toggleRead')}>Toggle read</Button>
      <Button onClick={() => runCommand('download')}>Download</Button>
    </div>
  )
}
