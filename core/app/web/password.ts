import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto'
import * as z from 'zod'
import { MIB } from '../../../shared/util/units'

/** One of OWASP's settings for scrypt. It takes 32 MiB, which a small NAS can spare. */
const COST = { N: 2 ** 15, r: 8, p: 3 }
const HASH_BYTES = 32

export const hashedPasswordSchema = z.object({
  salt: z.hex(),
  hash: z.hex().length(2 * HASH_BYTES),
  cost: z.object({ N: z.int(), r: z.int(), p: z.int() }),
})
export type HashedPassword = z.infer<typeof hashedPasswordSchema>

/** The text is normalised, since keyboards differ in how they spell an accent. */
function derive(password: string, salt: string, cost: HashedPassword['cost']): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize('NFKC'), salt, HASH_BYTES, { ...cost, maxmem: 64 * MIB }, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  )
}

export async function hashPassword(password: string): Promise<HashedPassword> {
  const salt = randomBytes(16).toString('hex')
  return { salt, hash: (await derive(password, salt, COST)).toString('hex'), cost: COST }
}

export async function isPassword(guess: string, { salt, hash, cost }: HashedPassword): Promise<boolean> {
  return timingSafeEqual(await derive(guess, salt, cost), Buffer.from(hash, 'hex'))
}
