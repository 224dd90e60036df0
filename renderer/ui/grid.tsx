import { ChevronDown, ChevronUp, EllipsisVertical } from 'lucide-react'
import {
  type ComponentProps,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react'
import { changeLayout, useSettings } from '../settings/settings-store'
import { IconButton } from './button'
import { choiceOfTap, useChoosing } from './choosing'
import { useCompact } from './compact'
import type { Point } from './list-keys'
import { indexAfterKey, menuPointOfKey, pointOf } from './list-keys'
import type { Choice } from './selection'
import { type Sort, SortChooser } from './sort-chooser'
import { Splitter } from './splitter'
import { useRowsInView } from './use-rows-in-view'

const ROW_HEIGHT = 29
const COMPACT_ROW_HEIGHT = 72
const SORT_CHOOSER_HEIGHT = 40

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

export interface Selection<Row> {
  cursor: number
  has(row: Row): boolean
  /** `isForMenu` is a right-click, which only points at the row. */
  choose(index: number, how: Choice, isForMenu?: boolean): void
}

interface Props<Row> {
  label: string
  columns: Column<Row>[]
  total: number
  /** Undefined for a row that has not arrived yet. */
  rowAt(index: number): Row | undefined
  rowClass?(row: Row): string
  /** More attributes for a row, as for dragging it. */
  rowProps?(row: Row): ComponentProps<'div'>
  selection: Selection<Row>
  sort?: Sort
  /** The height of a row in the compact layout, where its cells are on several lines. */
  compactHeight?: number
  /** A new object scrolls by that many rows, or to the top. */
  scroll?: { by: number | 'top' }
  /** A new value brings the cursor into view. */
  reveal?: unknown
  onRange?(first: number, last: number): void
  onOpen?(): void
  /** In the compact layout, a row was tapped and is now the chosen one. */
  onTap?(): void
  onMenu?(point: Point): void
  onLeft?(): void
  onRight?(): void
}

function choiceOf({ shiftKey, ctrlKey, metaKey }: MouseEvent | KeyboardEvent): Choice {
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

/**
 * A table of any length that draws only the rows in view. Its column widths are remembered. It is built of roles, as
 * rows placed by position cannot be table elements, and it holds the focus itself, as rows come and go.
 */
export function Grid<Row>(props: Props<Row>): ReactNode {
  const { label, columns, total, rowAt, rowClass, selection, sort, scroll, reveal, onRange, onOpen, onMenu, onLeft } =
    props
  const prefix = useId()
  const element = useRef<HTMLDivElement>(null)
  const isCompact = useCompact()
  const rowHeight = isCompact ? (props.compactHeight ?? COMPACT_ROW_HEIGHT) : ROW_HEIGHT
  const headingHeight = isCompact ? (sort ? SORT_CHOOSER_HEIGHT : 0) : ROW_HEIGHT
  const { first, last, drawn, measure } = useRowsInView(element, rowHeight, total)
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

  function bringIntoView(index: number): void {
    const grid = element.current
    if (!grid || index < 0) return
    grid.scrollTop = Math.min(
      Math.max(grid.scrollTop, headingHeight + (index + 1) * rowHeight - grid.clientHeight),
      index * rowHeight,
    )
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: a list in a new order may be revealed at the same rows.
  useEffect(() => onRange?.(first, last), [first, last, onRange, reveal])
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new request may move the view.
  useLayoutEffect(() => {
    if (!scroll || !element.current) return
    element.current.scrollTop = scroll.by === 'top' ? 0 : element.current.scrollTop + scroll.by * rowHeight
    measure()
  }, [scroll])
  // biome-ignore lint/correctness/useExhaustiveDependencies: the same.
  useLayoutEffect(() => {
    bringIntoView(reveal ? selection.cursor : -1)
    measure()
  }, [reveal])

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.target !== event.currentTarget) return
    const next = indexAfterKey(event.key, selection.cursor, total, Math.max(last - first - 2, 1))
    const menuPoint = menuPointOfKey(event)
    if (next !== null) {
      selection.choose(next, event.shiftKey ? 'extend' : 'only')
      bringIntoView(next)
    } else if (event.code === 'KeyA' && choiceOf(event) === 'toggle')
      selection.choose(Math.max(selection.cursor, 0), 'all')
    else if (event.key === 'ArrowLeft' && onLeft) onLeft()
    else if (event.key === 'ArrowRight' && props.onRight) props.onRight()
    else if (event.key === 'Enter' && isCompact && props.onTap && selection.cursor >= 0) props.onTap()
    else if (menuPoint && onMenu) onMenu(menuPoint)
    else return
    event.preventDefault()
  }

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
            size={widthOf(column) ?? 0}
            min={48}
            max={600}
            onDrag={(width) => setDragged(width === null ? {} : { [column.id]: width })}
            onDone={(width) => changeLayout({ columns: { ...stored, [keyOf(column)]: width } })}
          />
        )}
      </div>
    )
  }

  function onTap(event: MouseEvent, index: number): void {
    if ((event.target as Element).closest('button, input, .tick')) return
    const how = choiceOfTap()
    selection.choose(index, how ?? choiceOf(event), how !== null)
    if (how === null && choiceOf(event) === 'only') props.onTap?.()
  }

  function openMenuOf(event: MouseEvent, index: number, isChosen: boolean): void {
    if (!onMenu) return
    event.preventDefault()
    if (!isChosen || useChoosing.getState() !== 'on') selection.choose(index, 'only', true)
    onMenu(pointOf(event))
  }

  function pointerProps(row: Row, index: number, isChosen: boolean): ComponentProps<'div'> {
    if (isCompact)
      return { onClick: (event) => onTap(event, index), onContextMenu: (event) => openMenuOf(event, index, isChosen) }
    return {
      ...props.rowProps?.(row),
      onMouseDown: (event) =>
        (event.button === 0 || !isChosen) && selection.choose(index, choiceOf(event), event.button !== 0),
      onDoubleClick: onOpen,
      onContextMenu: (event) => onMenu?.(pointOf(event)),
    }
  }

  function line(index: number): ReactNode {
    const row = rowAt(index)
    if (row === undefined) return null
    const isChosen = selection.has(row)
    return (
      <div
        key={index}
        {...pointerProps(row, index, isChosen)}
        id={prefix + index}
        role="row"
        aria-rowindex={index + 2}
        aria-selected={isChosen}
        className={`${rowClass?.(row) ?? ''} ${index === selection.cursor ? 'cursor' : ''}`}
        style={{ top: index * rowHeight, height: rowHeight, gridTemplateColumns }}
      >
        {cellsOf(columns, row)}
        {isCompact && onMenu && (
          <div role="gridcell" className="row-menu">
            <IconButton
              icon={EllipsisVertical}
              label="More for this row"
              quiet
              tabIndex={-1}
              aria-haspopup="menu"
              onClick={(event) => openMenuOf(event, index, isChosen)}
            />
          </div>
        )}
      </div>
    )
  }

  const hasCursor = drawn.includes(selection.cursor) && rowAt(selection.cursor) !== undefined
  return (
    <div
      ref={element}
      className="grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={total + 1}
      aria-multiselectable
      aria-activedescendant={hasCursor ? prefix + selection.cursor : undefined}
      onScroll={measure}
      onKeyDown={onKeyDown}
    >
      {isCompact ? (
        sort && <SortChooser sort={sort} columns={columns} />
      ) : (
        <div role="row" aria-rowindex={1} className="headings" style={{ gridTemplateColumns }}>
          {columns.map(heading)}
        </div>
      )}
      <div className="rows" role="rowgroup" style={{ height: total * rowHeight }}>
        {drawn.map(line)}
      </div>
    </div>
  )
}
