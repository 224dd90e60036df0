import { Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ClientDraft } from '../../shared/model/client'
import { Button, IconButton } from '../ui/button'
import { Folded, FolderField, TextField } from '../ui/fields'

type Mappings = NonNullable<ClientDraft['pathMappings']>

export function PathMappings({ value, onChange }: { value: Mappings; onChange(mappings: Mappings): void }): ReactNode {
  return (
    <Folded summary="Its folders have other paths on this computer" startsOpen={value.length > 0}>
      {value.map((mapping, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row has nothing else that stays the same while it is typed.
        <div key={at} className="row bottom">
          <TextField
            label="Its folder"
            placeholder="/downloads"
            value={mapping.from}
            onChange={(from) => onChange(value.with(at, { ...mapping, from }))}
          />
          <div className="grow">
            <FolderField
              label="On this computer"
              value={mapping.to}
              onChange={(to) => onChange(value.with(at, { ...mapping, to }))}
            />
          </div>
          <IconButton icon={Trash2} label="Remove this mapping" onClick={() => onChange(value.toSpliced(at, 1))} />
        </div>
      ))}
      <div className="row">
        <Button icon={Plus} onClick={() => onChange([...value, { from: '', to: '' }])}>
          Add a mapping
        </Button>
        <span className="hint">The library needs these to find its downloads</span>
      </div>
    </Folded>
  )
}
