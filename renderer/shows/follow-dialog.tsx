import { type ReactNode, useState } from 'react'
import { flushSync } from 'react-dom'
import type { InputOf } from '../../shared/api/contract'
import type { WindowCalls } from '../../shared/api/desktop'
import { call } from '../app/bridge'
import { type OpenDialog, openDialog } from '../app/dialogs'
import { Button } from '../ui/button'
import { Dialog, useCloseDialog, useSubmission } from '../ui/dialog'
import { TextField } from '../ui/fields'

/** The rule dialog, filled in to follow an episode's show or a named one. */
export async function draftFollow(from: InputOf<WindowCalls['shows.draft']>['from']): Promise<OpenDialog> {
  const { id, rule, chosenId } = await call('shows.draft', { from })
  return { kind: 'rule', id, start: rule, chosenId }
}

export function FollowDialog(): ReactNode {
  const [name, setName] = useState('')
  const { error, submit } = useSubmission()
  const close = useCloseDialog()
  async function next(closed: AbortSignal): Promise<void> {
    const dialog = await draftFollow({ name })
    if (closed.aborted) return
    // Closed first, so that the next dialog gives the focus back to the view.
    flushSync(close)
    openDialog(dialog)
  }
  return (
    <Dialog
      title="Follow a show"
      size="small"
      problem={error}
      onSubmit={() => submit(next)}
      buttons={
        <Button type="submit" look="primary" disabled={!name.trim()}>
          Continue
        </Button>
      }
    >
      <TextField
        label="Name of the show"
        data-first
        hint="As its releases name it. For a remake, add the year in brackets."
        value={name}
        onChange={setName}
      />
    </Dialog>
  )
}
