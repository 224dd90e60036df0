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

/** The row that a command for one row acts on: the cursor's, unless Ctrl-click has taken that out of the choice. */
export function subjectOf({ ids, cursorId }: Chosen): string | null {
  return cursorId !== null && ids.has(cursorId) ? cursorId : ([...ids].at(-1) ?? null)
}

/** What takes the place of a removed row: the next of those listed before that is still there, or else the previous. */
export function successorOf(id: string, before: string[], remains: (id: string) => boolean): string | null {
  const index = before.indexOf(id)
  return index < 0 ? null : (before.slice(index).find(remains) ?? before.slice(0, index).findLast(remains) ?? null)
}
