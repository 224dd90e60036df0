import { ChevronDown, ChevronUp } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Column, ColumnWidths } from './grid-columns'
import type { Sort } from './sort-chooser'
import { Splitter } from './splitter'

interface Props<Row> {
  columns: Column<Row>[]
  widths: ColumnWidths<Row>
  sort?: Sort
}

/** A table's first row, which sorts it and resizes its columns. */
export function GridHeadings<Row>({ columns, widths, sort }: Props<Row>): ReactNode {
  function heading(column: Column<Row>, index: number): ReactNode {
    const order = sort?.id === column.id ? (sort.descending ? 'descending' : 'ascending') : undefined
    const Arrow = sort?.descending ? ChevronDown : ChevronUp
    // Columns after the one that stretches are held by their right side, so it is their left edge that moves.
    const grows = columns.slice(0, index).some(({ width }) => !width) ? 'left' : 'right'
    return (
      <div
        key={column.id}
        role="columnheader"
        aria-sort={order}
        className={`${column.isFigure ? 'figure' : ''} grows-${grows}`}
      >
        {column.hasGlyph && <span className="glyph" />}
        {sort ? (
          <button type="button" onClick={() => sort.onSort(column.id)}>
            {column.label} {order && <Arrow />}
          </button>
        ) : (
          column.label
        )}
        {column.width && (
          <Splitter
            label={`Width of ${column.label}`}
            grows={grows}
            size={widths.widthOf(column) ?? 0}
            min={48}
            max={600}
            onDrag={(width) => widths.drag(column, width)}
            onDone={(width) => widths.remember(column, width)}
          />
        )}
      </div>
    )
  }

  return (
    <div role="row" aria-rowindex={1} className="headings" style={{ gridTemplateColumns: widths.gridTemplateColumns }}>
      {columns.map(heading)}
    </div>
  )
}
