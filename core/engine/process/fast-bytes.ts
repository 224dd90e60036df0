import { webcrypto } from 'node:crypto'
import { hash as hashInPlace } from 'uint8-util'

// The build puts this in place of `uint8-util`, whose two busiest functions took a third of a download's time.
export * from 'uint8-util'

const WORTH_A_THREAD = 64 * 1024

/** Pieces are hashed on another thread, while this one reads the next. */
export async function hash(...args: Parameters<typeof hashInPlace>): Promise<unknown> {
  const [data, format, algorithm] = args as unknown as [Uint8Array<ArrayBuffer>, string?, string?]
  if (format !== 'hex' || algorithm || !(data.length >= WORTH_A_THREAD)) return hashInPlace(...args)
  return Buffer.from(await webcrypto.subtle.digest('SHA-1', data)).toString('hex')
}

/** Without first filling the result with zeros. */
export function concat(chunks: Uint8Array[], size = 0): Uint8Array {
  const whole = new Uint8Array(
    Buffer.allocUnsafeSlow(size || chunks.reduce((sum, { length }) => sum + length, 0)).buffer,
  )
  let offset = 0
  for (const chunk of chunks) {
    whole.set(chunk, offset)
    offset += chunk.length
  }
  return whole.fill(0, offset)
}
