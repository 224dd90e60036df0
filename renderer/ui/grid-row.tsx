import { EllipsisVertical } from 'lucide-react'
import type { ComponentProps, CSSProperties, KeyboardEvent, MouseEvent, ReactNode } from 'react'
import { IconButton } from './button'
import { choiceOfTap, useChoosing } from './choosing'
import { isCompact } from './compact'
import type { Column } from './grid-columns'
import { type Point, pointOf } from './list-keys'
import type { Choice } from './selection'

interface Selection<Row> {
  cursor: number
  has(row: Row): boolean
  /** `isForMenu` is a right-click, which only points at the row. */
  choose(index: number, how: Choice, isForMenu?: boolean): void
}

/** What all the rows of a table have in common. */
export interface RowOptions<Row> {
  columns: Column<Row>[]
  selection: Selection<Row>
  rowClass?(row: Row): string
  /** More attributes for a row, as for dragging it. */
  rowProps?(row: Row): ComponentProps<'div'>
  onOpen?(): void
  /** In the compact layout, a row was tapped and is now the chosen one. */
  onTap?(): void
  onMenu?(point: Point): void
}

interface Props<Row> {
  options: RowOptions<Row>
  row: Row
  index: number
  id: string
  style: CSSProperties
}

export function choiceOf({ shiftKey, ctrlKey, metaKey }: MouseEvent | KeyboardEvent): Choice {
  return shiftKey ? 'extend' : ctrlKey || metaKey ? 'toggle' : 'only'
}

function cellsOf<Row>(columns: Column<Row>[], row: Row): ReactNode[] {
  const cells: ReactNode[] = []
  for (let index = 0; index < columns.length; ) {
    const { id, isFigure, compact, span, cell } = columns[index] as Column<Row>
    const count = span?.(row) ?? 1
    const spanning = count > 1 && { 'aria-colspan': count, style: { gridColumn: `span ${count}` } }
    cells.push(
      <div
        key={id}
        role="gridcell"
        className={isFigure && 'figure'}
        data-column={id}
        data-compact={compact}
        {...spanning}
      >
        {cell(row)}
      </div>,
    )
    index += count
  }
  return cells
}

/** One row of a table, and what a click or a tap on it does. */
export function GridRow<Row>({ options, row, index, id, style }: Props<Row>): ReactNode {
  const { columns, selection, rowClass, onOpen, onMenu } = options
  const isChosen = selection.has(row)

  function onTap(event: MouseEvent): void {
    if ((event.target as Element).closest('button, input, .tick')) return
    const how = choiceOfTap()
    selection.choose(index, how ?? choiceOf(event), how !== null)
    if (how === null && choiceOf(event) === 'only') options.onTap?.()
  }

  function openMenu(event: MouseEvent): void {
    if (!onMenu) return
    event.preventDefault()
    if (!isChosen || useChoosing.getState() !== 'on') selection.choose(index, 'only', true)
    onMenu(pointOf(event))
  }

  function pointerProps(): ComponentProps<'div'> {
    if (isCompact()) return { onClick: onTap, onContextMenu: openMenu }
    return {
      ...options.rowProps?.(row),
      onMouseDown: (event) =>
        (event.button === 0 || !isChosen) && selection.choose(index, choiceOf(event), event.button !== 0),
      onDoubleClick: onOpen,
      onContextMenu: (event) => onMenu?.(pointOf(event)),
    }
  }

  return (
    <div
      {...pointerProps()}
      id={id}
      role="row"
      aria-rowindex={index + 2}
      aria-selected={isChosen}
      className={`${rowClass?.(row) ?? ''} ${index === selection.cursor ? 'cursor' : ''}`}
      style={style}
    >
      {cellsOf(columns, row)}
      {isCompact() && onMenu && (
        <div role="gridcell" className="row-menu">
          <IconButton
            icon={EllipsisVertical}
            label="More for this row"
            quiet
            tabIndex={-1}
            aria-haspopup="menu"
            onClick={openMenu}
          />
        </div>
      )}
    </div>
  )
}
