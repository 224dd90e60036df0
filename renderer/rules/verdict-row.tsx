import { Bell, CircleMinus, CirclePlus, Clock, History, type LucideIcon, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Outcome, RuleVerdict, Verdict } from '../../shared/model/verdict'
import { withTilde } from '../ui/home'

const LOOKS: Record<Outcome, [icon: LucideIcon, className: string]> = {
  add: [CirclePlus, 'accent'],
  notify: [Bell, 'accent'],
  wait: [Clock, 'warn'],
  standby: [CircleMinus, 'muted'],
  skip: [CircleMinus, 'muted'],
  'earlier-rule': [CircleMinus, 'warn'],
  done: [History, 'muted'],
  miss: [X, 'muted'],
}

export function VerdictIcon({ verdict }: { verdict: Verdict }): ReactNode {
  const [Icon, className] = LOOKS[verdict.outcome]
  return <Icon className={className} />
}

export function VerdictRow({
  verdict,
  after,
  children,
}: {
  verdict: Verdict
  after?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <li>
      <VerdictIcon verdict={verdict} />
      <div className="grow">
        <div>{children}</div>
        <div className="hint">{withTilde(verdict.reason)}</div>
      </div>
      {after}
    </li>
  )
}

/** A verdict in one line of a table. */
export function VerdictCell({ verdict: { outcome, rule, reason } }: { verdict: RuleVerdict }): ReactNode {
  const [Icon, className] = LOOKS[outcome]
  return (
    <>
      <Icon className={className} />
      <span className="clipped" title={`${rule}: ${reason}`}>
        {outcome === 'add' ? `${rule} wants it` : reason}
      </span>
    </>
  )
}
