import { LoaderCircle, Search, SearchX, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SearchedFeed } from '../../shared/model/search'
import { plural } from '../../shared/util/units'
import { runCommand } from '../app/actions'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { showArticles, useArticles } from '../articles/articles-store'
import { useFeeds } from '../feeds/feeds-store'
import { Button } from '../ui/button'
import { Banner, Empty } from '../ui/notes'
import { cancelSearch, countSearchable } from './search-actions'

export function SearchButton(): ReactNode {
  const hasWords = useArticles(({ filter }) => filter.trim() !== '')
  const count = useFeeds(countSearchable)
  if (!hasWords || count === 0) return null
  return (
    <Button icon={Search} onClick={() => runCommand('searchFeeds')}>
      Search {plural(count, 'feed')}
    </Button>
  )
}

function summarise(feeds: SearchedFeed[], words: string): string {
  const count = (wanted: SearchedFeed['state']): number => feeds.filter(({ state }) => state === wanted).length
  const found = `${plural(
    feeds.reduce((sum, { found }) => sum + found, 0),
    'result',
  )} for “${words}”`
  if (count('searching') > 0) return `Searching ${plural(count('searching'), 'feed')}… ${found} so far`
  return count('cancelled') > 0
    ? `${found}. The search was cancelled.`
    : `${found} from ${plural(count('done'), 'feed')}`
}

function useProgress(words: string): SearchedFeed[] {
  return useLive(['search'], words, () => call('search.progress', { words })).value ?? []
}

export function NoResults({ words }: { words: string }): ReactNode {
  const feeds = useProgress(words)
  if (feeds.length === 0 || feeds.some(({ state }) => state === 'searching'))
    return (
      <Empty icon={Search} title="Searching…">
        Results appear here as each feed answers.
      </Empty>
    )
  const isAnswered = feeds.some(({ state }) => state === 'done')
  return (
    <Empty icon={SearchX} title="No results">
      {isAnswered ? 'Try fewer words, or another spelling.' : 'No feed answered.'}
    </Empty>
  )
}

/** How the search stands, and each feed that failed. */
export function SearchBanners({ words }: { words: string }): ReactNode {
  const feeds = useProgress(words)
  const isSearching = feeds.some(({ state }) => state === 'searching')
  const failed = feeds.filter(({ error }) => error)
  const action = (
    <Button look="link" onClick={isSearching ? cancelSearch : () => showArticles({ search: null })}>
      {isSearching ? 'Cancel' : 'Back to the articles'}
    </Button>
  )
  return (
    <>
      <Banner icon={isSearching ? LoaderCircle : Search} action={action}>
        {summarise(feeds, words)}
      </Banner>
      {failed.length > 0 && (
        <Banner icon={TriangleAlert} tone="bad">
          {failed
            .slice(0, 3)
            .map(({ name, error }) => `${name}: ${error}`)
            .join(' · ')}
          {failed.length > 3 && ` (and ${plural(failed.length - 3, 'other feed')} failed)`}
        </Banner>
      )}
    </>
  )
}
