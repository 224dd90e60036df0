import { ArrowDownWideNarrow, ArrowUpNarrowWide } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from './button'

export interface Sort {
  id: string
  descending: boolean
  onSort(id: string): void
}

/** Takes the place of a table's headings in the compact layout, where rows have no columns. */
export function SortChooser({ sort, columns }: { sort: Sort; columns: { id: string; label: string }[] }): ReactNode {
  return (
    <div role="row" aria-rowindex={1} className="sort-chooser">
      <div role="columnheader">
        <select aria-label="Sort by" value={sort.id} onChange={({ target }) => sort.onSort(target.value)}>
          {!sort.id && <option value="">Newest first</option>}
          {columns.map(({ id, label }) => (
            <option key={id} value={id}>
              By {label === '#' ? 'queue' : label.toLowerCase()}
            </option>
          ))}
        </select>
        {sort.id && (
          <IconButton
            icon={sort.descending ? ArrowDownWideNarrow : ArrowUpNarrowWide}
            label={sort.descending ? 'Descending' : 'Ascending'}
            quiet
            onClick={() => sort.onSort(sort.id)}
          />
        )}
      </div>
    </div>
  )
}
