import type { ReactNode } from 'react'
import { describeDiffering } from '../../shared/model/transfer-words'
import { attempt } from '../app/toasts'
import { Button } from '../ui/button'
import { Dialog, useCloseDialog } from '../ui/dialog'
import { Problem } from '../ui/notes'
import type { Damage } from './damage'
import { repair } from './file-actions'
import { nameOrCount } from './on-many'

/** The dialog may open long after it was asked for, so the focus starts on its text, where a stray key does nothing. */
export function RepairDialog({ damage }: { damage: Damage[] }): ReactNode {
  const close = useCloseDialog()
  const transfers = damage.map(({ transfer }) => transfer)
  const replaces = damage.some(({ differing }) => differing.some(({ fault }) => fault === 'changed'))
  function start(): void {
    close()
    attempt(repair(transfers))
  }
  return (
    <Dialog
      title={`Repair ${nameOrCount(transfers)}?`}
      closeLabel="Leave as it is"
      isReadOnly
      buttons={
        <Button look={replaces ? 'danger' : 'primary'} onClick={start}>
          {replaces ? 'Replace changed files' : 'Download missing files'}
        </Button>
      }
    >
      <ul className="verdicts">
        {damage.map(({ transfer, differing }) => (
          <li key={transfer.infoHash}>{describeDiffering(differing)}</li>
        ))}
      </ul>
      <Problem>
        Repair downloads again what is missing, and replaces every changed file with the torrent’s own. Edits made to
        those files are lost, so copy any that you want to keep.
      </Problem>
    </Dialog>
  )
}
