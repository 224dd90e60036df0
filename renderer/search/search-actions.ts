import type { FeedView } from '../../shared/model/feed'
import type { Action } from '../app/action'
import { until } from '../app/bridge'
import { useNavigation } from '../app/navigation'
import { showArticles, useArticles } from '../articles/articles-store'
import { useFeeds } from '../feeds/feeds-store'

let running = new AbortController()

export const countSearchable = (feeds: FeedView[] | null): number =>
  feeds?.filter(({ searchable }) => searchable).length ?? 0

export function cancelSearch(): void {
  running.abort()
}

async function search(): Promise<void> {
  const words = useArticles.getState().filter.trim()
  cancelSearch()
  showArticles({ search: words })
  running = new AbortController()
  await until(running.signal)('search.run', { words }).catch((error) => {
    showArticles({ search: null })
    throw error
  })
}

// Leaving the results ends the search.
useArticles.subscribe(({ search }, before) => search !== before.search && cancelSearch())

export const searchActions = {
  searchFeeds: {
    run: search,
    isEnabled: () =>
      useNavigation.getState().view === 'rss' &&
      useArticles.getState().filter.trim() !== '' &&
      countSearchable(useFeeds.getState()) > 0,
  },
} satisfies Record<string, Action>
