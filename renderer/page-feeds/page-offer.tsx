import type { ReactNode } from 'react'
import { type PageSource, pageSourceAt } from '../../shared/model/page-feed'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { type AccessForm, fromAccessForm } from '../feeds/access-fields'
import { Button } from '../ui/button'
import { Busy, Problem } from '../ui/notes'
import { describeProposal } from './listing-fields'

interface Props {
  url: string
  access: AccessForm
  /** Why the address is no feed. */
  problem: string
  onAccept(source: PageSource): void
}

/** Whether the address may be a web page. "Login page" counts, since a listing with a login box is reported as one. */
export const isPageProblem = (problem: string): boolean => /web page|login page/.test(problem)

/** Offers to read the address as a web page, in place of Add feed's message that it is no feed. */
export function PageOffer({ url, access, problem, onAccept }: Props): ReactNode {
  const isPage = isPageProblem(problem)
  const found = useLive(
    [],
    [url, access],
    isPage ? async () => call('feeds.propose', { url, access: fromAccessForm(access) }) : null,
  )
  if (!isPage || found.error) return <Problem>{problem}</Problem>
  if (!found.isCurrent) return <Busy>Looking at the page…</Busy>
  const [best] = found.value ?? []
  return (
    <section className="card" aria-label="No feed">
      <p>
        <strong>This is a web page, not a feed.</strong>{' '}
        {best ? `It lists ${describeProposal(best)}.` : 'With a pattern, Weir can make one from it.'}
      </p>
      <div>
        <Button look="primary" onClick={() => onAccept(pageSourceAt(url, best?.index))}>
          Make a feed from this page…
        </Button>
      </div>
    </section>
  )
}
