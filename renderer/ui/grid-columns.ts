import { type ReactNode, useState } from 'react'
import { changeLayout, useSettings } from '../settings/settings-store'

export interface Column<Row> {
  id: string
  label: string
  /** A column without a width takes the room that is left. */
  width?: number
  /** The width that the column keeps in a narrow window, where the others shrink. */
  minWidth?: number
  isFigure?: true
  /** In the compact layout the title is above the other cells, and some are left out. */
  compact?: 'title' | 'hidden'
  /** Its cells start with a glyph, which the heading leaves room for. */
  hasGlyph?: true
  /** How many columns its cell covers in a row that has nothing to show in the next ones. */
  span?(row: Row): number
  cell(row: Row): ReactNode
}

export interface ColumnWidths<Row> {
  gridTemplateColumns: string
  widthOf(column: Column<Row>): number | undefined
  /** Shows a width while it is being dragged. Null ends the drag. */
  drag(column: Column<Row>, width: number | null): void
  remember(column: Column<Row>, width: number): void
}

/** The widths of a table's columns, which are remembered under its label. */
export function useColumnWidths<Row>(label: string, columns: Column<Row>[]): ColumnWidths<Row> {
  const [dragged, setDragged] = useState<Record<string, number>>({})
  const stored = useSettings(({ layout }) => layout.columns)
  const keyOf = ({ id }: Column<Row>): string => `${label.toLowerCase()}.${id}`
  const widthOf = (column: Column<Row>): number | undefined =>
    dragged[column.id] ?? stored[keyOf(column)] ?? column.width
  const gridTemplateColumns = columns
    .map((column) =>
      column.width
        ? `minmax(${Math.min(column.minWidth ?? 48, widthOf(column) ?? 0)}px, ${widthOf(column)}px)`
        : `minmax(min(${column.minWidth ?? 320}px, 50%), 1fr)`,
    )
    .join(' ')
  return {
    gridTemplateColumns,
    widthOf,
    drag: ({ id }, width) => setDragged(width === null ? {} : { [id]: width }),
    remember: (column, width) => changeLayout({ columns: { ...stored, [keyOf(column)]: width } }),
  }
}
