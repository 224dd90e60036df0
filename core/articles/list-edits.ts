/** A list in terms of an earlier one: each part is a run of that list, as its start and length, or else a new entry. */
export type ListEdit<Entry> = ([from: number, count: number] | Entry)[]

/** Undefined when nothing has changed. Entries are compared by identity, and none may be an array. */
export function editBetween<Entry>(
  before: readonly Entry[],
  after: readonly Entry[],
  isAltered: (entry: Entry) => boolean = () => false,
): ListEdit<Entry> | undefined {
  if (before.length === after.length && after.every((entry, at) => entry === before[at] && !isAltered(entry))) return
  const places = new Map(before.map((entry, index) => [entry, index]))
  const edit: ListEdit<Entry> = []
  for (const entry of after) {
    const [from, last] = [isAltered(entry) ? undefined : places.get(entry), edit.at(-1)]
    if (Array.isArray(last) && last[0] + last[1] === from) last[1]++
    else edit.push(from === undefined ? entry : [from, 1])
  }
  return edit
}

export function applyEdit<Entry>(before: readonly Entry[], edit: ListEdit<Entry> | undefined): readonly Entry[] {
  if (!edit) return before
  const after: Entry[] = []
  for (const part of edit)
    if (Array.isArray(part)) for (const entry of before.slice(part[0], part[0] + part[1])) after.push(entry)
    else after.push(part)
  return after
}
