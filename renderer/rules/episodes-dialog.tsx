import { type ReactNode, useState } from 'react'
import { messageOf } from '../../shared/util/errors'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'

export function EpisodesDialog({ ruleId }: { ruleId: string }): ReactNode {
  const { value, error } = useLive(['rules'], ruleId, () => call('rules.episodes', { id: ruleId }))
  const [failure, setFailure] = useState<string | null>(null)
  const forget = (key: string): void =>
    void call('rules.forget', { id: ruleId, key }).catch((cause) => setFailure(messageOf(cause)))
  return (
    <Dialog title="Remembered episodes" closeLabel="Close" problem={failure ?? error} isReadOnly>
      <p className="muted">
        {value?.length === 0
          ? 'Nothing is remembered. Episodes appear here as the rule takes them.'
          : 'Forget one, and the rule may take another release of it.'}
      </p>
      <ul className="lines">
        {value?.map(({ key, label }) => (
          <li key={key} className="row">
            <span className="grow">{label}</span>
            <Button look="link" aria-label={`Forget ${label}`} onClick={() => forget(key)}>
              Forget
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  )
}
