import type { ReactNode } from 'react'
import { create } from 'zustand'
import type { ArticleView } from '../../shared/model/article-view'
import { pageLinkOf } from '../../shared/model/full-text'
import { plural } from '../../shared/util/units'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { attempt } from '../app/toasts'
import { Button } from '../ui/button'
import { Busy, Problem } from '../ui/notes'

const useFetching = create<string[]>(() => [])

export async function fetchFullText(id: string): Promise<void> {
  useFetching.setState((ids) => [...ids, id], true)
  try {
    await call('fullText.fetch', { id, again: true })
  } finally {
    useFetching.setState((ids) => ids.filter((other) => other !== id), true)
  }
}

/** The whole text once there is one, and until then what the feed gave. */
export function ArticleText({ article }: { article: ArticleView }): ReactNode {
  const { id } = article
  const full = useLive(['fullText'], id, () => call('fullText.get', { id })).value
  const isFetching = useFetching((ids) => ids.includes(id))
  const text = full?.text ?? article.text
  return (
    <>
      {text && <p className="text">{text}</p>}
      {full?.problem && !isFetching && <Problem>{full.problem}</Problem>}
      {isFetching && <Busy>Fetching the full text…</Busy>}
      {full?.text && <p className="muted">Full text, from {plural(full.pages, 'page')}</p>}
      {!isFetching && !full?.text && pageLinkOf(article) && (
        <div>
          <Button onClick={() => attempt(fetchFullText(id))}>{full ? 'Try Again' : 'Fetch Full Text'}</Button>
        </div>
      )}
    </>
  )
}
