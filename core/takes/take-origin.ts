import { feedIdOf } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'
import { firstStated, stricter } from '../../shared/model/seeding-duty'
import { isDownloaded, type Take } from '../../shared/model/take'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import type { TransferStore } from '../downloads/transfers/transfer-store'
import type { Origin, Transfers } from '../downloads/transfers/transfers'
import type { Fetcher } from '../platform/fetch/fetcher'
import { type Sources, UNKNOWN_SITE } from '../sources/sources'
import type { History } from './history'

export interface Needs {
  history: History
  transfers: Transfers
  transferStore: TransferStore
  sources: Sources
  feeds: FeedStore
  articles: ArticleStore
  fetcher: Fetcher
}

/** What a transfer inherits from the feed that its take came from. */
export async function originOf(needs: Needs, take: Take): Promise<Origin> {
  const { fetcher, articles } = needs
  const site = needs.sources.siteOf(take.articleId, take.article)
  return {
    publicOnly: site === UNKNOWN_SITE || (site !== null && !(await fetcher.mayReachPrivate(site))),
    statedDuty: firstStated(articles.find(take.articleId ?? '')?.duty, take.article.duty),
    feedDuty: firstStated(...feedsOf(needs, take).map(({ duty }) => duty)),
  }
}

/** The take's feed and, if that is a filtered feed, the one that the article came from. */
function feedsOf(needs: Needs, { articleId, article }: Take): Feed[] {
  return [feedIdOf(articleId ?? ''), article.via ?? ''].flatMap((id) => needs.feeds.find(id) ?? [])
}

/** Gives a feed's changed duty to the transfers that it has already made. */
export async function applyDutyOf(needs: Needs, { id }: Feed): Promise<void> {
  const { history, transferStore, transfers } = needs
  for (const transfer of transferStore.all()) {
    const takes = history.withHash(transfer.infoHash).filter(isDownloaded)
    const sources = takes.map((take) => feedsOf(needs, take))
    if (!sources.flat().some((feed) => feed.id === id)) continue
    const duties = sources.map((feeds) => firstStated(...feeds.map(({ duty }) => duty)))
    await transfers.setDuty(transfer, { feedDuty: duties.reduce(stricter) })
  }
}
