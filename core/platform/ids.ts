import { hash, randomBytes } from 'node:crypto'

export function newId(bytes = 4): string {
  return randomBytes(bytes).toString('hex')
}

/** A short fingerprint, for telling things apart without keeping them. */
export function digest(text: string | Uint8Array): string {
  return hash('sha1', text).slice(0, 12)
}
