import * as z from 'zod'

const FINGERPRINT = /^([\dA-F]{2}:){31}[\dA-F]{2}$/

/** As browsers and `openssl` print it, with or without colons. */
function spelledWithColons(typed: string): string {
  return typed
    .toUpperCase()
    .replace(/^.*=|[\s:]/g, '')
    .replace(/..(?!$)/g, '$&:')
}

/** A server's certificate that no authority vouches for. */
export const certificateSchema = z.object({
  /** With its port, unless that is 443. */
  host: z.string().min(1),
  /** SHA-256. */
  fingerprint: z
    .string()
    .transform(spelledWithColons)
    .refine((fingerprint) => FINGERPRINT.test(fingerprint), 'must be the 64 digits of a SHA-256 fingerprint'),
})
export type Certificate = z.infer<typeof certificateSchema>

/** The `host` of the certificate for an address, or for a host as people type it. Null if it does not read. */
export function certificateHost(typed: string): string | null {
  const address = `https://${typed.trim().replace(/^\w+:\/\//, '')}`
  return URL.canParse(address) ? new URL(address).host : null
}
