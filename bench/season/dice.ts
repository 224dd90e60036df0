import { createHash } from 'node:crypto'

/** Random choices that are the same for the same seed. */
export class Dice {
  readonly #seed: string
  #thrown = 0

  constructor(seed: string) {
    this.#seed = seed
  }

  between(least: number, most: number): number {
    const share =
      createHash('sha1')
        .update(`${this.#seed}/${this.#thrown++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    return least + share * (most - least)
  }

  /** Both ends are included. */
  whole(least: number, most: number): number {
    return Math.floor(this.between(least, most + 1))
  }

  chance(share: number): boolean {
    return this.between(0, 1) < share
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.whole(0, items.length - 1)] as Item
  }

  /** Picks an item and takes it out of the list. */
  draw<Item>(items: Item[]): Item {
    return items.splice(this.whole(0, items.length - 1), 1)[0] as Item
  }

  checksum(): string {
    return this.whole(0x10000000, 0xffffffff).toString(16).toUpperCase()
  }
}
