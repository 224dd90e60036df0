import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from 'react'
import type { Point } from './list-keys'
import { indexAfterKey, menuPointOfKey, pointOf } from './list-keys'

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
  onChoose(item: Item): void
  onOpen?(item: Item): void
  onMenu?(point: Point): void
  /** Called before the list's own key handling, which it skips by calling `preventDefault`. */
  onKeyDown?(event: KeyboardEvent): void
  optionProps?(item: Item): ComponentProps<'div'>
  children(item: Item): ReactNode
}

/** A short list with one chosen item, which the arrows move. */
export function ListBox<Item extends { id: string }>(props: Props<Item>): ReactNode {
  const { label, className = '', items, chosenId, onChoose, onOpen, onMenu, optionProps, children } = props
  const prefix = useId()
  const index = items.findIndex(({ id }) => id === chosenId)
  const chosen = items[index]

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
      className={`list ${className}`}
      role="listbox"
      aria-label={label}
      aria-multiselectable={props.isMultiple}
      tabIndex={0}
      aria-activedescendant={chosen && prefix + chosen.id}
      onKeyDown={onKeyDown}
    >
      {items.map((item) => (
        // biome-ignore lint/a11y/useFocusableInteractive: the list holds the focus, and names its active option.
        <div
          key={item.id}
          id={prefix + item.id}
          ref={item === chosen ? scrollIntoView : undefined}
          role="option"
          aria-selected={item === chosen}
          onMouseDown={() => onChoose(item)}
          onDoubleClick={() => onOpen?.(item)}
          onContextMenu={(event) => onMenu?.(pointOf(event))}
          {...optionProps?.(item)}
        >
          {children(item)}
        </div>
      ))}
    </div>
  )
}
