import { ArrowUp, Folder } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { Button, IconButton } from '../ui/button'
import { Dialog, useCloseDialog } from '../ui/dialog'
import { TextField } from '../ui/fields'

/** Chooses among the folders that a browser may save in, which are on the computer where Weir runs. */
export function PlaceDialog({ title, answer }: { title: string; answer(folder: string): void }): ReactNode {
  const close = useCloseDialog()
  const [opened, setOpened] = useState<string[]>([])
  const [newName, setNewName] = useState('')
  const path = opened.at(-1)
  const { value, error, isCurrent } = useLive(['settings'], { path }, () => call('places.list', { path }))
  const folders = (isCurrent && value?.folders) || []
  function choose(): void {
    if (!path) return
    answer(newName.trim() ? `${path}/${newName.trim()}` : path)
    close()
  }
  return (
    <Dialog
      title={title}
      problem={error}
      onSubmit={choose}
      buttons={
        <Button type="submit" look="primary" disabled={!path}>
          Choose
        </Button>
      }
    >
      <div className="form">
        <div className="row">
          <IconButton icon={ArrowUp} label="Up" disabled={!path} onClick={() => setOpened(opened.slice(0, -1))} />
          <p className="grow place-path" aria-live="polite">
            {path ?? 'The folders that a browser may save in'}
          </p>
        </div>
        <ul className="places" aria-label="Folders">
          {folders.map((folder) => (
            <li key={folder}>
              <button type="button" onClick={() => setOpened([...opened, folder])}>
                <Folder />
                {path ? folder.split(/[\\/]/).at(-1) : folder}
              </button>
            </li>
          ))}
          {isCurrent && value?.folders.length === 0 && <li className="muted">There are no folders in it.</li>}
        </ul>
        {path && <TextField label="New folder in it" placeholder="None" value={newName} onChange={setNewName} />}
      </div>
    </Dialog>
  )
}
