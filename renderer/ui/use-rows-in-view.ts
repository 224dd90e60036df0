import { type RefObject, useEffect, useState } from 'react'

const OVERSCAN = 6

interface RowsInView {
  first: number
  last: number
  /** The indexes of the rows to draw: those in view, and a few on either side. */
  drawn: number[]
  /** To be called when the list has scrolled. */
  measure(): void
}

/** Which rows of a scrolling list are in view, where all are equally high. */
export function useRowsInView(list: RefObject<HTMLElement | null>, rowHeight: number, total: number): RowsInView {
  const [[first, last], setRange] = useState([0, 0])

  function measure(): void {
    const { scrollTop = 0, clientHeight = 0 } = list.current ?? {}
    const range: [number, number] = [
      Math.floor(scrollTop / rowHeight),
      Math.ceil((scrollTop + clientHeight) / rowHeight),
    ]
    setRange((before) => (before[0] === range[0] && before[1] === range[1] ? before : range))
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: `measure` reads only the element and the height.
  useEffect(() => {
    const observer = new ResizeObserver(measure)
    if (list.current) observer.observe(list.current)
    return () => observer.disconnect()
  }, [rowHeight])

  const from = Math.max(first - OVERSCAN, 0)
  const length = Math.max(Math.min(last + OVERSCAN, total) - from, 0)
  return { first, last, drawn: Array.from({ length }, (_, offset) => from + offset), measure }
}
