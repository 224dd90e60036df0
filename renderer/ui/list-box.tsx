import {
  type ComponentProps,
  Fragment,
  type KeyboardEvent,
  type ReactNode,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react'
import type { Point } from './list-keys'
import { indexAfterKey, menuPointOfKey, pointOf } from './list-keys'
import { useRowsInView } from './use-rows-in-view'

/** Up to this many items are all drawn. */
const MAX_DRAWN = 250

export function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}

interface Props<Item> {
  label: string
  className?: string
  items: Item[]
  chosenId: string | null
  /** Several may be chosen. The caller then marks them through `optionProps`. */
  isMultiple?: boolean
  /** It scrolls by itself and its items are equally high, so of very many only those in view need be drawn. */
  mayBeLong?: boolean
  onChoose(item: Item): void
  onOpen?(item: Item): void
  onMenu?(point: Point): void
  /** Called before the list's own key handling, which it skips by calling `preventDefault`. */
  onKeyDown?(event: KeyboardEvent): void
  optionProps?(item: Item): ComponentProps<'div'>
  children(item: Item): ReactNode
}

/** A list with one chosen item, which the arrows move. */
export function ListBox<Item extends { id: string }>(props: Props<Item>): ReactNode {
  const { label, className = '', items, chosenId, onChoose, onOpen, onMenu, optionProps, children } = props
  const prefix = useId()
  const index = items.findIndex(({ id }) => id === chosenId)
  const chosen = items[index]
  const list = useRef<HTMLDivElement>(null)
  const [rowHeight, setRowHeight] = useState(30)
  const inView = useRowsInView(list, rowHeight, items.length)
  const isLong = Boolean(props.mayBeLong) && items.length > MAX_DRAWN
  // The chosen item is always drawn, so that it can be scrolled to and named as the active one.
  const drawn = isLong ? [...new Set([...inView.drawn, Math.max(index, 0)])].sort((a, b) => a - b) : [...items.keys()]
  const gap = (rows: number): ReactNode => rows > 0 && <div role="presentation" style={{ height: rows * rowHeight }} />
  useLayoutEffect(() => {
    if (isLong) setRowHeight(list.current?.querySelector('[role=option]')?.getBoundingClientRect().height || rowHeight)
  })

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    props.onKeyDown?.(event)
    if (event.defaultPrevented) return
    const next = items[indexAfterKey(event.key, index, items.length) ?? -1]
    const menuPoint = menuPointOfKey(event)
    if (next) onChoose(next)
    else if (menuPoint && onMenu) onMenu(menuPoint)
    else if (event.key === 'Enter' && chosen && onOpen) onOpen(chosen)
    else return
    event.preventDefault()
  }

  return (
    <div
      ref={list}
      className={`list ${className}`}
      role="listbox"
      aria-label={label}
      aria-multiselectable={props.isMultiple}
      tabIndex={0}
      aria-activedescendant={chosen && prefix + chosen.id}
      onKeyDown={onKeyDown}
      onScroll={isLong ? inView.measure : undefined}
    >
      {drawn.map((at, order) => {
        const item = items[at] as Item
        return (
          <Fragment key={item.id}>
            {gap(at - (drawn[order - 1] ?? -1) - 1)}
            {/* biome-ignore lint/a11y/useFocusableInteractive: the list holds the focus, and names its active option. */}
            <div
              id={prefix + item.id}
              ref={item === chosen ? scrollIntoView : undefined}
              role="option"
              aria-selected={item === chosen}
              aria-posinset={at + 1}
              aria-setsize={items.length}
              onMouseDown={() => onChoose(item)}
              onDoubleClick={() => onOpen?.(item)}
              onContextMenu={(event) => onMenu?.(pointOf(event))}
              {...optionProps?.(item)}
            >
              {children(item)}
            </div>
          </Fragment>
        )
      })}
      {gap(items.length - (drawn.at(-1) ?? -1) - 1)}
    </div>
  )
}
