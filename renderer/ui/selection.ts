/** `extend` is Shift, `toggle` is Ctrl. */
export type Choice = 'only' | 'extend' | 'toggle' | 'all'

export interface Chosen {
  ids: ReadonlySet<string>
  /** The row that the keys move from. */
  cursorId: string | null
  /** How many rows after the cursor a Shift range began. */
  reach: number
}

export const NOTHING_CHOSEN: Chosen = { ids: new Set(), cursorId: null, reach: 0 }

/** The first and last row that a click or key at `index` is about. */
export function rangeOf(
  { reach }: Chosen,
  cursor: number,
  index: number,
  how: Choice,
  total: number,
): [number, number] {
  if (how === 'all') return [0, total - 1]
  const start = how === 'extend' && cursor >= 0 ? Math.min(Math.max(cursor + reach, 0), total - 1) : index
  return [Math.min(start, index), Math.max(start, index)]
}

/** `ids` are those of the rows from `from` on, as `rangeOf` gave. */
export function choose(before: Chosen, index: number, how: Choice, from: number, ids: string[]): Chosen {
  const cursorId = ids[index - from] ?? null
  const reach = index === from ? ids.length - 1 : from - index
  if (how !== 'toggle' || cursorId === null) return { ids: new Set(ids), cursorId, reach }
  const toggled = new Set(before.ids)
  if (!toggled.delete(cursorId)) toggled.add(cursorId)
  return { ids: toggled, cursorId, reach }
}
