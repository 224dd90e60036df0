import { ChevronDown, ChevronUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { attempt } from '../app/toasts'
import { Button } from '../ui/button'
import { useCompact } from '../ui/compact'
import { chooseArticle, useArticles } from './articles-store'

/** Does what the list's arrows do, in the compact layout, where the article covers the list. */
export function ArticleSteps(): ReactNode {
  const cursor = useArticles((state) => state.cursor)
  const total = useArticles(({ page }) => page?.total ?? 0)
  if (!useCompact()) return null
  const move = (by: number): void => attempt(chooseArticle(cursor + by, 'only'))
  return (
    <div className="row article-steps">
      <Button icon={ChevronUp} disabled={cursor <= 0} onClick={() => move(-1)}>
        Previous
      </Button>
      <Button icon={ChevronDown} disabled={cursor < 0 || cursor >= total - 1} onClick={() => move(1)}>
        Next
      </Button>
    </div>
  )
}
