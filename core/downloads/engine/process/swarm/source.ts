export const BLOCK_BYTES = 16 * 1024

export interface Block {
  piece: number
  offset: number
  length: number
}

/** What the downloader needs of a peer or a web seed. */
export interface Source {
  /** It may be asked for blocks now. */
  readonly isReady: boolean
  /** The bounds on how many blocks are asked of the source at once, whatever its speed. */
  readonly fewestRequests: number
  readonly mostRequests: number
  /** `done` is called once, with null if the block will not come. */
  request(block: Block, done: (data: Uint8Array | null) => void): void
  cancel(block: Block): void
  setInterested(isInterested: boolean): void
  /** Called when the source has sent damaged data. It may have disconnected since. */
  ban(): void
}
