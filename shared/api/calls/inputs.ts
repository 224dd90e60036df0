import * as z from 'zod'

export const id = z.string()
export const ids = z.array(id)
export const count = z.int().min(0)
/** Any text of the caller's, by which `calls.abandon` can stop the call. */
export const ticket = z.string().optional()
