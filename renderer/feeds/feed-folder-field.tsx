import { type ComponentProps, type ReactNode, useId, useState } from 'react'
import { TextField } from '../ui/fields'
import { knownFolders } from './feed-choice'

/** Offers the folders that exist. Any other name makes a new one. */
export function FeedFolderField(props: Omit<ComponentProps<typeof TextField>, 'label'>): ReactNode {
  const id = useId()
  const [folders] = useState(knownFolders)
  return (
    <>
      <TextField
        label="Folder"
        list={id}
        placeholder="None"
        hint="A new name makes a folder. TV/Anime is a folder inside TV"
        {...props}
      />
      <datalist id={id}>
        {folders.map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </>
  )
}
