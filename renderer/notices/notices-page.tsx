import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { EVENT_LABELS, TARGET_TYPE_NAMES, type TargetView } from '../../shared/model/notice'
import { plural } from '../../shared/util/units'
import { call } from '../app/bridge'
import { confirm, openDialog } from '../app/dialogs'
import { useLive } from '../app/live'
import { useConnectionTest } from '../clients/connection-test'
import { ConnectionRow } from '../settings/connection-row'
import { Section } from '../settings/setting-fields'
import { Button } from '../ui/button'
import { withTilde } from '../ui/home'
import { Problem } from '../ui/notes'

async function remove({ id, name, waiting }: TargetView): Promise<void> {
  const text = waiting > 0 ? `${plural(waiting, 'waiting notice')} will not be sent.` : 'It gets no more notices.'
  if (await confirm(`Remove ${name}?`, text, 'Remove')) await call('notices.remove', { id })
}

function TargetRow({ target }: { target: TargetView }): ReactNode {
  const { id, name, type, url, program, events, waiting, problem } = target
  const test = useConnectionTest('notices.test', { id })
  const backlog = waiting > 0 ? ` (${plural(waiting, 'notice waits', 'notices wait')})` : ''
  return (
    <ConnectionRow
      name={name}
      address={type === 'program' ? withTilde(program) : `${TARGET_TYPE_NAMES[type]}, ${url}`}
      testLabel="Test"
      onTest={test.run}
      onEdit={() => openDialog({ kind: 'target', saved: target })}
      onRemove={() => remove(target)}
    >
      <p className="muted">{events.map((event) => EVENT_LABELS[event]).join(' · ')}</p>
      {problem ? <Problem>{`The last try failed: ${problem}${backlog}`}</Problem> : test.outcome}
    </ConnectionRow>
  )
}

function TargetList({ label, targets }: { label: string; targets: TargetView[] }): ReactNode {
  return (
    targets.length > 0 && (
      <ul className="boxed tall clients" aria-label={label}>
        {targets.map((target) => (
          // An edit starts the row afresh, without the outcome of an earlier test.
          <TargetRow key={JSON.stringify([target.id, target.url, target.program])} target={target} />
        ))}
      </ul>
    )
  )
}

export function NoticesPage(): ReactNode {
  const targets = useLive(['notices'], null, () => call('notices.list', {})).value ?? []
  return (
    <>
      <Section title="Notices">
        <p className="muted">
          Weir can tell ntfy, Discord, Telegram or a webhook what arrived, and when something needs you. Their addresses
          are kept on this computer alone.
        </p>
        <TargetList label="Targets" targets={targets.filter(({ type }) => type !== 'program')} />
        <div className="row">
          <Button icon={Plus} onClick={() => openDialog({ kind: 'target' })}>
            Add target…
          </Button>
        </div>
      </Section>
      <Section title="Programs">
        <p className="muted">A program of yours can run when a download finishes.</p>
        <TargetList label="Programs" targets={targets.filter(({ type }) => type === 'program')} />
        <div className="row">
          <Button icon={Plus} onClick={() => openDialog({ kind: 'target', type: 'program' })}>
            Add program…
          </Button>
        </div>
      </Section>
    </>
  )
}
