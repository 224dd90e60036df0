import type { ReactNode } from 'react'
import { Button } from '../ui/button'
import { Dialog } from '../ui/dialog'

interface Props {
  /** What is being added or edited, as in "client". */
  noun: string
  isSaved: boolean
  problem: string | null
  onSubmit(): void
  children: ReactNode
}

/** The frame of the dialogs for a client and for a target of notices. */
export function ConnectionDialog({ noun, isSaved, problem, onSubmit, children }: Props): ReactNode {
  return (
    <Dialog
      isEdited="if-typed"
      title={`${isSaved ? 'Edit' : 'Add'} ${noun}`}
      problem={problem}
      onSubmit={onSubmit}
      buttons={
        <Button type="submit" look="primary">
          {isSaved ? 'Save' : 'Add'}
        </Button>
      }
    >
      <div className="form">{children}</div>
    </Dialog>
  )
}
