import { type ReactNode, useState } from 'react'
import { isOnThisComputer } from '../../shared/model/client'
import type { TransferView } from '../../shared/model/transfer'
import { attempt } from '../app/toasts'
import { useClients } from '../clients/clients-store'
import { Button } from '../ui/button'
import { Dialog, useCloseDialog } from '../ui/dialog'
import { FolderField, TextField } from '../ui/fields'
import { moveTo } from './file-actions'
import { nameOrCount } from './on-many'

export function MoveDialog({ transfers }: { transfers: TransferView[] }): ReactNode {
  const close = useCloseDialog()
  const [folder, setFolder] = useState(transfers[0]?.savePath ?? '')
  const elsewhere = useClients().find(
    (one) => transfers.some(({ client }) => client === one.name) && !isOnThisComputer(one),
  )
  const Field = elsewhere ? TextField : FolderField
  const canMove = folder.trim() !== '' && transfers.some(({ savePath }) => savePath !== folder.trim())
  function start(): void {
    if (!canMove) return
    close()
    attempt(moveTo(transfers, folder.trim()))
  }
  return (
    <Dialog
      title={`Move ${nameOrCount(transfers)}`}
      onSubmit={start}
      buttons={
        <Button type="submit" look="primary" disabled={!canMove}>
          Move
        </Button>
      }
    >
      <Field
        label="Move to"
        hint={
          elsewhere
            ? `A full path on ${elsewhere.name}’s computer. Weir may not see files that are in the way there.`
            : 'A full path, as the client sees it'
        }
        value={folder}
        onChange={setFolder}
      />
    </Dialog>
  )
}
