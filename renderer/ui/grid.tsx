import { type KeyboardEvent, type ReactNode, useEffect, useId, useLayoutEffect, useRef } from 'react'
import { useCompact } from './compact'
import { useColumnWidths } from './grid-columns'
import { GridHeadings } from './grid-headings'
import { choiceOf, GridRow, type RowOptions } from './grid-row'
import { indexAfterKey, menuPointOfKey } from './list-keys'
import { type Sort, SortChooser } from './sort-chooser'
import { useRowsInView } from './use-rows-in-view'

const ROW_HEIGHT = 29
const COMPACT_ROW_HEIGHT = 72
const SORT_CHOOSER_HEIGHT = 40

interface Props<Row> extends RowOptions<Row> {
  label: string
  total: number
  /** Undefined for a row that has not arrived yet. */
  rowAt(index: number): Row | undefined
  sort?: Sort
  /** The height of a row in the compact layout, where its cells are on several lines. */
  compactHeight?: number
  /** A new object scrolls by that many rows, or to the top. */
  scroll?: { by: number | 'top' }
  /** A new value brings the cursor into view. */
  reveal?: unknown
  onRange?(first: number, last: number): void
  onLeft?(): void
  onRight?(): void
}

/**
 * A table of any length that draws only the rows in view. Its column widths are remembered. It is built of roles, as
 * rows placed by position cannot be table elements, and it holds the focus itself, as rows come and go.
 */
export function Grid<Row>(props: Props<Row>): ReactNode {
  const { label, columns, total, rowAt, selection, sort, scroll, reveal, onRange, onMenu, onLeft } = props
  const prefix = useId()
  const element = useRef<HTMLDivElement>(null)
  const isCompact = useCompact()
  const rowHeight = isCompact ? (props.compactHeight ?? COMPACT_ROW_HEIGHT) : ROW_HEIGHT
  const headingHeight = isCompact ? (sort ? SORT_CHOOSER_HEIGHT : 0) : ROW_HEIGHT
  const { first, last, drawn, measure } = useRowsInView(element, rowHeight, total)
  const widths = useColumnWidths(label, columns)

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

  function line(index: number): ReactNode {
    const row = rowAt(index)
    if (row === undefined) return null
    const style = { top: index * rowHeight, height: rowHeight, gridTemplateColumns: widths.gridTemplateColumns }
    return <GridRow key={index} options={props} row={row} index={index} id={prefix + index} style={style} />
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
        <GridHeadings columns={columns} widths={widths} sort={sort} />
      )}
      <div className="rows" role="rowgroup" style={{ height: total * rowHeight }}>
        {drawn.map(line)}
      </div>
    </div>
  )
}
