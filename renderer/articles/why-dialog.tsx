import type { ReactNode } from 'react'
import { describeTake } from '../../shared/model/take-words'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { VerdictRow } from '../rules/verdict-row'
import { Dialog } from '../ui/dialog'
import { withTilde } from '../ui/home'
import { Problem } from '../ui/notes'

export function WhyDialog({ articleId, title }: { articleId: string; title: string }): ReactNode {
  const { value, error } = useLive(['articles', 'rules'], articleId, () => call('articles.why', { id: articleId }))
  const take = useLive(['articles'], articleId, () => call('articles.get', { id: articleId })).value?.take
  return (
    <Dialog title="Why?" closeLabel="Close" isReadOnly>
      <p className="subject">{title}</p>
      {take?.delivery && <p className="muted">{withTilde(describeTake(take))}</p>}
      {error && <Problem>{error}</Problem>}
      {value?.length === 0 && <p className="muted">There are no rules yet. Create Rule from Title… starts one.</p>}
      <ul className="verdicts">
        {value?.map((verdict) => (
          <VerdictRow key={verdict.ruleId} verdict={verdict}>
            {verdict.rule}
          </VerdictRow>
        ))}
      </ul>
    </Dialog>
  )
}
