import { Pencil, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { attempt } from '../app/toasts'
import { Button, IconButton } from '../ui/button'

interface Props {
  name: string
  address: string
  testLabel: string
  onTest(): void
  onEdit(): void
  onRemove(): Promise<void>
  children: ReactNode
}

/** A saved client or target of notices, with what can be done to it. */
export function ConnectionRow({ name, address, testLabel, onTest, onEdit, onRemove, children }: Props): ReactNode {
  return (
    <li className="row">
      <div className="grow">
        <p className="clipped">
          <strong>{name}</strong> <span className="muted">{address}</span>
        </p>
        {children}
      </div>
      <Button onClick={onTest}>{testLabel}</Button>
      <IconButton quiet icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
      <IconButton quiet icon={Trash2} label={`Remove ${name}`} onClick={() => attempt(onRemove())} />
    </li>
  )
}
