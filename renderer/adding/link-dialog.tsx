import { type ReactNode, useState } from 'react'
import { flushSync } from 'react-dom'
import { openSources } from '../app/actions'
import { Button } from '../ui/button'
import { Dialog, useCloseDialog } from '../ui/dialog'
import { TextField } from '../ui/fields'

export function LinkDialog(): ReactNode {
  const close = useCloseDialog()
  const [link, setLink] = useState('')
  function next(): void {
    flushSync(close)
    openSources([link])
  }
  return (
    <Dialog
      title="Add magnet or link"
      onSubmit={next}
      buttons={
        <Button type="submit" look="primary" disabled={!link.trim()}>
          Next
        </Button>
      }
    >
      <TextField
        label="Magnet or .torrent link"
        hint="You can also paste or drop one anywhere in the window"
        value={link}
        onChange={setLink}
      />
    </Dialog>
  )
}
