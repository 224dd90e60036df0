import type { ReactNode } from 'react'
import type { LibraryEntry } from '../../shared/model/library'
import { call } from '../app/bridge'
import { useLive } from '../app/live'
import { attempt } from '../app/toasts'
import { Button } from '../ui/button'
import { withTilde } from '../ui/home'

const MAX_ROWS = 500

function outcomeOf({ state, path, reason }: LibraryEntry): string {
  if (state === 'replaced') return `Replaced, and kept for a week as ${withTilde(path ?? '')}`
  return withTilde(path ?? reason ?? 'It is being placed')
}

/** Files with where each went, or why it did not. */
export function LibraryEntries({ entries }: { entries: LibraryEntry[] }): ReactNode {
  return (
    <>
      <ul className="lines spaced selectable" aria-label="Library files">
        {entries.slice(0, MAX_ROWS).map((entry) => (
          <li key={`${entry.infoHash} ${entry.file}`}>
            <div className="clipped">{entry.file ?? entry.title}</div>
            <div className={entry.needsYou ? 'hint bad' : 'hint'}>{outcomeOf(entry)}</div>
          </li>
        ))}
      </ul>
      {entries.some(({ reason }) => reason) && (
        <div>
          <Button onClick={() => attempt(call('library.retry', {}))}>Try again</Button>
        </div>
      )}
    </>
  )
}

export function TransferLibrary({ infoHash }: { infoHash: string }): ReactNode {
  const { value, isCurrent } = useLive(['library'], infoHash, () => call('library.list', { infoHash }))
  if (!value || !isCurrent) return null
  if (value.length === 0)
    return <p className="placeholder">Finished episodes and films go to the folder in Settings → Library.</p>
  return (
    <div className="form">
      <LibraryEntries entries={value} />
    </div>
  )
}
