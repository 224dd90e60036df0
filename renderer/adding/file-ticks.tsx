import { type ReactNode, useState } from 'react'
import type { TorrentFile } from '../../shared/model/transfer'
import { formatSize, plural } from '../../shared/util/units'
import { Button } from '../ui/button'
import { Check } from '../ui/fields'

const ROWS_AT_A_TIME = 300

export function FileTicks({
  files,
  skipped,
  onChange,
}: {
  files: TorrentFile[]
  skipped: number[]
  onChange(skipped: number[]): void
}): ReactNode {
  const [limit, setLimit] = useState(ROWS_AT_A_TIME)
  const unticked = new Set(skipped)
  const size = files.reduce((sum, file, index) => sum + (unticked.has(index) ? 0 : file.size), 0)
  const rows = files.slice(0, limit).map((file, index) => ({ ...file, index }))
  return (
    <fieldset className="files" aria-label="Files">
      <div className="row">
        <span className="grow">
          {files.length - skipped.length} of {plural(files.length, 'file')}, {formatSize(size)}
        </span>
        {files.length > 1 && (
          <Button look="link" onClick={() => onChange(skipped.length > 0 ? [] : [...files.keys()])}>
            {skipped.length > 0 ? 'Tick all' : 'Untick all'}
          </Button>
        )}
      </div>
      <ul className="boxed">
        {rows.map(({ path, size, index }) => (
          <li key={index} className="row">
            <div className="grow">
              <Check
                label={path.slice(path.indexOf('/') + 1)}
                value={!unticked.has(index)}
                onChange={(isOn) => onChange(isOn ? skipped.filter((other) => other !== index) : [...skipped, index])}
              />
            </div>
            <span className="muted figures">{formatSize(size)}</span>
          </li>
        ))}
        {files.length > limit && (
          <li>
            <Button look="link" onClick={() => setLimit(limit * 3)}>
              Show more
            </Button>
          </li>
        )}
      </ul>
    </fieldset>
  )
}
