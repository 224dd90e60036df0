import type { KeyboardEvent, MouseEvent } from 'react'

export interface Point {
  x: number
  y: number
}

/** Where a key moves a list's cursor; null for a key that does not. */
export function indexAfterKey(key: string, index: number, count: number, pageSize = 10): number | null {
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: pageSize,
    PageUp: -pageSize,
    Home: -count,
    End: count,
  }
  const step = steps[key]
  return step === undefined || count === 0 ? null : Math.min(Math.max(index + step, 0), count - 1)
}

/** Where a menu asked for by keyboard goes: under the cursor's row. Null for any other key. */
export function menuPointOfKey({ key, shiftKey, currentTarget }: KeyboardEvent<HTMLElement>): Point | null {
  if (key !== 'ContextMenu' && !(key === 'F10' && shiftKey)) return null
  const row = document.getElementById(currentTarget.getAttribute('aria-activedescendant') ?? '') ?? currentTarget
  const { left, bottom } = row.getBoundingClientRect()
  return { x: left + 32, y: bottom }
}

export function pointOf({ clientX, clientY }: MouseEvent): Point {
  return { x: clientX, y: clientY }
}
