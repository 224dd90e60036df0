const [HASH, ROW, NEXT, WIDTH] = [0, 1, 2, 3]

/** FNV-1a. */
export function hashOf(key: string): number {
  let hash = 0x811c9dc5
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193)
  return hash ^ (hash >>> 15)
}

/** Rows by the hashes of their keys, in a tenth of the memory that a Map would take. Nothing is ever taken out. */
export class KeyTable {
  #heads = new Int32Array(1)
  /** Chains of entries. The first is unused, so that 0 ends a chain. */
  #entries = new Int32Array(WIDTH)
  #end = WIDTH

  /** Makes room for this many more keys. */
  reserve(count: number): void {
    const needed = this.#end / WIDTH + count
    if (needed * WIDTH <= this.#entries.length) return
    const [old, end] = [this.#entries, this.#end]
    this.#entries = new Int32Array(Math.ceil(needed * 1.25 + 1024) * WIDTH)
    this.#heads = new Int32Array(2 ** Math.ceil(Math.log2(needed / 4 + 1024)))
    this.#end = WIDTH
    for (let at = WIDTH; at < end; at += WIDTH) this.add(old[at + HASH] as number, old[at + ROW] as number)
  }

  add(hash: number, row: number): void {
    if (this.#end === this.#entries.length) this.reserve(1)
    const slot = hash & (this.#heads.length - 1)
    this.#entries[this.#end + HASH] = hash
    this.#entries[this.#end + ROW] = row
    this.#entries[this.#end + NEXT] = this.#heads[slot] as number
    this.#heads[slot] = this.#end
    this.#end += WIDTH
  }

  /** In order, the rows that may have the key. Some may have had it only earlier, or have another of the same hash. */
  rowsOf(key: string): number[] {
    const hash = hashOf(key)
    const entries = this.#entries
    const rows: number[] = []
    for (let at = this.#heads[hash & (this.#heads.length - 1)]; at; at = entries[at + NEXT])
      if (entries[at + HASH] === hash) rows.push(entries[at + ROW] as number)
    return rows.length < 2 ? rows : rows.sort((a, b) => a - b).filter((row, at) => row !== rows[at - 1])
  }
}
