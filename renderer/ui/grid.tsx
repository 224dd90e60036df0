import { ChevronDown, ChevronUp } from 'lucide-react'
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
import type { Point } from './list-keys'
import { indexAfterKey, menuPointOfKey, pointOf } from './list-keys'
import type { Choice } from './selection'
import { Splitter } from './splitter'
import { useRowsInView } from './use-rows-in-view'

const ROW_HEIGHT = 29

export interface Column<Row> {
  id: string
  label: string
  /** A column without a width takes the room that is left. */
  width?: number
  /** The width that the column keeps in a narrow window, where the others shrink. */
  minWidth?: number
  isFigure?: true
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
  sort?: { id: string; descending: boolean; onSort(id: string): void }
  /** A new object scrolls by that many rows, or to the top. */
  scroll?: { by: number | 'top' }
  /** A new value brings the cursor into view. */
  reveal?: unknown
  onRange?(first: number, last: number): void
  onOpen?(): void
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
    const { id, isFigure, span, cell } = columns[index] as Column<Row>
    const count = span?.(row) ?? 1
    const spanning = count > 1 && { 'aria-colspan': count, style: { gridColumn: `span ${count}` } }
    cells.push(
      <div key={id} role="gridcell" className={isFigure && 'figure'} {...spanning}>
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
  const { first, last, drawn, measure } = useRowsInView(element, ROW_HEIGHT, total)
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
    // The sticky heading covers one row's height at the top of the view.
    grid.scrollTop = Math.min(
      Math.max(grid.scrollTop, (index + 2) * ROW_HEIGHT - grid.clientHeight),
      index * ROW_HEIGHT,
    )
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: a list in a new order may be revealed at the same rows.
  useEffect(() => onRange?.(first, last), [first, last, onRange, reveal])
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new request may move the view.
  useLayoutEffect(() => {
    if (!scroll || !element.current) return
    element.current.scrollTop = scroll.by === 'top' ? 0 : element.current.scrollTop + scroll.by * ROW_HEIGHT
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

  function line(index: number): ReactNode {
    const row = rowAt(index)
    if (row === undefined) return null
    const isChosen = selection.has(row)
    return (
      <div
        key={index}
        {...props.rowProps?.(row)}
        id={prefix + index}
        role="row"
        aria-rowindex={index + 2}
        aria-selected={isChosen}
        className={`${rowClass?.(row) ?? ''} ${index === selection.cursor ? 'cursor' : ''}`}
        style={{ top: index * ROW_HEIGHT, gridTemplateColumns }}
        onMouseDown={(event) =>
          (event.button === 0 || !isChosen) && selection.choose(index, choiceOf(event), event.button !== 0)
        }
        onDoubleClick={onOpen}
        onContextMenu={(event) => onMenu?.(pointOf(event))}
      >
        {cellsOf(columns, row)}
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
      <div role="row" aria-rowindex={1} className="headings" style={{ gridTemplateColumns }}>
        {columns.map(heading)}
      </div>
      <div className="rows" role="rowgroup" style={{ height: total * ROW_HEIGHT }}>
        {drawn.map(line)}
      </div>
    </div>
  )
}
