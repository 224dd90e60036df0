import { copyFileSync, existsSync, readFileSync } from 'node:fs'
import { decodeBuffer } from 'encoding-sniffer'
import { WeirError } from '../../../shared/util/errors'
import { diskCause } from './disk-errors'

export const PRIVATE = { mode: 0o600 }

export function backupPath(path: string): string {
  return `${path}.bak`
}

/** Null when the file is not there. Honours a byte order mark, which editors add. */
export function readStored(path: string): string | null {
  try {
    // The first bytes only: what a stored article says about its charset is not this file's.
    return existsSync(path) ? decodeBuffer(readFileSync(path), { defaultEncoding: 'utf-8', maxBytes: 4 }) : null
  } catch (error) {
    throw new WeirError(`Cannot read ${path}: ${diskCause(error)}`)
  }
}

/** Keeps a copy of a file that does not read, and returns the start of the sentence that tells the user. */
export function setAside(path: string, fault = 'was damaged'): string {
  if (!existsSync(path)) return `${path} was missing`
  const aside = `${path}.damaged-${Date.now()}`
  copyFileSync(path, aside)
  return `${path} ${fault} and is kept as ${aside}`
}
