export const BLOCK_BYTES = 16 * 1024

export interface Block {
  piece: number
  offset: number
  length: number
}

/** A peer or a web seed, as far as downloading needs it. */
export interface Source {
  /** It may be asked for blocks now. */
  readonly isReady: boolean
  /** How many blocks may be on their way from it, whatever its speed. */
  readonly fewestRequests: number
  readonly mostRequests: number
  /** `done` is called once, with null if the block will not come. */
  request(block: Block, done: (data: Uint8Array | null) => void): void
  cancel(block: Block): void
  setInterested(isInterested: boolean): void
  /** It has sent damaged data. It may have left since. */
  ban(): void
}
