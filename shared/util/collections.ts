export function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key)
  if (group) group.push(value)
  else groups.set(key, [value])
}

export function groupBy<Key, Value>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>()
  for (const value of values) addTo(groups, keyOf(value), value)
  return groups
}

/** The cached value, made on first use. */
export function remember<Key, Value>(
  cache: { get(key: Key): Value | undefined; set(key: Key, value: NoInfer<Value>): unknown },
  key: Key,
  make: () => Value,
): Value {
  let value = cache.get(key)
  if (value === undefined) {
    value = make()
    cache.set(key, value)
  }
  return value
}

/** The first index from `from` up to `to` that `comesBefore` does not hold for; `to` if there is none. */
export function bisect(from: number, to: number, comesBefore: (index: number) => boolean): number {
  let [low, high] = [from, to]
  while (low < high) {
    const middle = (low + high) >> 1
    if (comesBefore(middle)) low = middle + 1
    else high = middle
  }
  return low
}

/** The list with the chosen items together, in their present order, after `to` of the others. */
export function movedTo<Item>(items: readonly Item[], isChosen: (item: Item) => boolean, to: number): Item[] {
  const others = items.filter((item) => !isChosen(item))
  return [...others.slice(0, to), ...items.filter(isChosen), ...others.slice(to)]
}

/** An entry of a list, with the place that it had. */
export interface Placed<Entry> {
  index: number
  entry: Entry
}

/** The list with entries that were taken out back in their places. They must be given in the list's order. */
export function putBack<Entry>(list: readonly Entry[], taken: readonly Placed<Entry>[]): Entry[] {
  const whole = [...list]
  for (const { index, entry } of taken) whole.splice(index, 0, entry)
  return whole
}

/**
 * The same as `{ ...base, ...more }`, for objects that are made by the thousand. Where a spread is followed by new
 * fields, V8 gives each object a hidden class of its own, which is slow to make and slows all that reads it.
 */
export function extend<Base extends object, const More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More {
  return Object.assign({}, base, more)
}
