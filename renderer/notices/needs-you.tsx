import { ChevronRight, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ProblemView } from '../../shared/model/problem'
import { plural } from '../../shared/util/units'
import { call } from '../app/bridge'
import { openDialog } from '../app/dialogs'
import { liveStore } from '../app/live'
import { setPane, showView } from '../app/navigation'
import { attempt } from '../app/toasts'
import { showArticles } from '../articles/articles-store'
import { revealShow } from '../shows/shows-store'
import { showTransfer } from '../transfers/transfers-store'
import { Dialog, useCloseDialog } from '../ui/dialog'

/** A disk that goes away stops every transfer on it, and nobody reads that many rows. */
const MOST_LISTED = 100

const useProblems = liveStore<ProblemView[]>(['problems'], () => call('problems.list', {}), [])

/** Where each kind of problem is mended. */
const GO_TO: Record<ProblemView['about'], (subjectId: string) => void> = {
  feed(feedId) {
    setPane('rss', 1)
    showView('rss')
    showArticles({ feedId })
  },
  show(id) {
    showView('shows')
    attempt(revealShow(id))
  },
  transfer: (infoHash) => (infoHash ? showTransfer(infoHash) : showView('transfers')),
  history: () => showView('history'),
  library: () => showView('settings', 'Library'),
  client: () => showView('settings', 'Clients'),
  network: () => showView('settings', 'Network'),
  notices: () => showView('settings', 'Notices'),
}

export function NeedsYouButton(): ReactNode {
  const count = useProblems((problems) => problems.length)
  return (
    count > 0 && (
      <button
        type="button"
        className="needs-you"
        title="Show what needs you"
        onClick={() => openDialog({ kind: 'needs-you' })}
      >
        <TriangleAlert />
        {plural(count, 'thing needs', 'things need')} you
      </button>
    )
  )
}

export function NeedsYouDialog(): ReactNode {
  const problems = useProblems()
  const close = useCloseDialog()
  function goTo({ about, subjectId }: ProblemView): void {
    close()
    // The dialog gives the focus back as it closes, so the view takes it afterwards.
    setTimeout(() => GO_TO[about](subjectId))
  }
  return (
    <Dialog title="Needs you" closeLabel="Close">
      {problems.length === 0 && <p className="muted">Nothing needs you now.</p>}
      <ul className="needs-list" aria-label="Needs you">
        {problems.slice(0, MOST_LISTED).map((problem, index) => (
          <li key={problem.id}>
            <button type="button" data-first={index === 0 || undefined} onClick={() => goTo(problem)}>
              <TriangleAlert className="warn" />
              <span className="grow">
                <strong>{problem.title}</strong>
                <span className="muted">{problem.detail}</span>
              </span>
              <ChevronRight />
            </button>
          </li>
        ))}
      </ul>
      {problems.length > MOST_LISTED && <p className="muted">And {problems.length - MOST_LISTED} more.</p>}
    </Dialog>
  )
}
