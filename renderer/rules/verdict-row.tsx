import { Bell, CircleMinus, CirclePlus, Clock, History, type LucideIcon, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Outcome, Verdict } from '../../shared/model/verdict'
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

export function VerdictRow({ verdict, children }: { verdict: Verdict; children: ReactNode }): ReactNode {
  const [Icon, className] = LOOKS[verdict.outcome]
  return (
    <li>
      <Icon className={className} />
      <div>
        <div>{children}</div>
        <div className="hint">{withTilde(verdict.reason)}</div>
      </div>
    </li>
  )
}
