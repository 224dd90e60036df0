import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from 'react'

const KEY_STEP = 16

interface Props {
  label: string
  /** The direction in which dragging makes the pane bigger. */
  grows: 'right' | 'left' | 'up'
  size: number
  min: number
  max: number
  onDrag(size: number | null): void
  onDone(size: number): void
}

/** A pane's size: the stored one, or the one that it is being dragged to. */
export function useDraggedSize(stored: number): [number, (size: number | null) => void] {
  const [dragged, setDragged] = useState<number | null>(null)
  return [dragged ?? stored, setDragged]
}

/** An edge that resizes by pointer or by arrow keys. */
export function Splitter({ label, grows, size, min, max, onDrag, onDone }: Props): ReactNode {
  const moved = (x: number, y: number): number => {
    const change = { right: x, left: -x, up: -y }[grows]
    return Math.round(Math.min(Math.max(size + change, min), max))
  }

  function onPointerDown({ currentTarget: handle, pointerId, clientX, clientY }: PointerEvent<HTMLElement>): void {
    handle.setPointerCapture(pointerId)
    handle.onpointermove = (move) => onDrag(moved(move.clientX - clientX, move.clientY - clientY))
    handle.onpointerup = (end) => {
      handle.onpointermove = null
      handle.onpointerup = null
      onDone(moved(end.clientX - clientX, end.clientY - clientY))
      onDrag(null)
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    const [x, y] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? []
    if (x === undefined || y === undefined) return
    event.preventDefault()
    onDone(moved(x * KEY_STEP, y * KEY_STEP))
  }

  const orientation = grows === 'up' ? 'horizontal' : 'vertical'
  return (
    <hr
      className={`splitter ${orientation}`}
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={size}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={onPointerDown}
      onKeyDown={onKeyDown}
    />
  )
}
