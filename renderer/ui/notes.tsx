import { LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './button'

export function Problem({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="problem" role="alert">
      <TriangleAlert />
      <span>{children}</span>
    </p>
  )
}

export function ProblemWithRetry({ onRetry, children }: { onRetry(): void; children: ReactNode }): ReactNode {
  return (
    <div className="row">
      <div className="grow">
        <Problem>{children}</Problem>
      </div>
      <Button onClick={onRetry}>Try again</Button>
    </div>
  )
}

export function Busy({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="busy" role="status">
      <LoaderCircle className="spinning" />
      {children}
    </p>
  )
}

/** A strip above a list: something to know, and what to do about it. */
export function Banner({
  icon: Icon,
  tone,
  action,
  children,
}: {
  icon: LucideIcon
  tone?: 'bad' | 'warn'
  action?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <div className={`banner ${tone ?? ''}`} role="status">
      <Icon />
      <span className="grow">{children}</span>
      {action}
    </div>
  )
}

/** Stands where a list would be, and says what to do next. */
export function Empty({
  icon: Icon,
  title,
  actions,
  children,
}: {
  icon: LucideIcon
  title: string
  actions?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      <p>{children}</p>
      {actions && <div className="row">{actions}</div>}
    </div>
  )
}

/** An icon that says something which no text beside it does. */
export function Glyph({
  icon: Icon,
  label,
  className,
}: {
  icon: LucideIcon
  label: string
  className?: string
}): ReactNode {
  return (
    <span className="glyph" role="img" aria-label={label} title={label}>
      <Icon className={className} />
    </span>
  )
}
