import { createHash, randomBytes } from 'node:crypto'

export function newId(bytes = 4): string {
  return randomBytes(bytes).toString('hex')
}

/** A short fingerprint, for telling things apart without keeping them. */
export function digest(text: string | Uint8Array): string {
  return createHash('sha1').update(text).digest('hex').slice(0, 12)
}
