export interface ClientOptions {
  /** Where peers can reach Weir, or 0. */
  port: number
  hasDht: boolean
  requireEncryption: boolean
}
