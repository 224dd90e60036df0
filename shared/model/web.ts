import * as z from 'zod'
import { MIB, SECOND } from '../util/units'

export const MAX_UPLOAD_BYTES = 32 * MIB
export const UPLOAD_TOO_LARGE = `A file may have ${MAX_UPLOAD_BYTES / MIB} MiB at most`
/** How often the server shows that it is still there, on a connection where it has nothing to say. */
export const HEARTBEAT_MS = 10 * SECOND

/** A variable that is filled from a file may end in a line break, which nobody could type into the sign-in form. */
export const webPasswordSchema = z
  .string()
  .overwrite((password) => password.replace(/\r?\n?$/, ''))
  .min(8, 'must have at least 8 characters')
  .max(1000)
  .regex(/^\P{Cc}*$/u, 'must be one line, without tabs or other control characters')

export const webAddressSchema = z
  .string()
  .trim()
  .refine(
    (address) => address === '' || (/^https?:\/\/[^?#@\s]+$/i.test(address) && URL.canParse(address)),
    'must look like https://nas.example/weir/',
  )

export interface WebSession {
  id: string
  /** Such as "Safari on iPhone". */
  device: string
  createdAt: string
  usedAt: string
}

export interface WebStatus {
  /** Null while it is not being served. */
  url: string | null
  /** Why it is wanted and does not run. */
  problem: string | null
  hasPassword: boolean
  sessions: WebSession[]
}

/** What the server tells a page before anything else. */
export interface Greeting {
  /** Null until it has signed in. */
  sessionId: string | null
  /** It changes with the page's script, so that a page from before an upgrade loads again. */
  build: string
}
