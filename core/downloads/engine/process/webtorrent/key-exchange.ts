import { randomBytes } from 'node:crypto'

/** The group that Message Stream Encryption fixes. */
const PRIME = BigInt(
  '0xffffffffffffffffc90fdaa22168c234c4c6628b80dc1cd129024e088a67cc74020bbea63b139b22514a08798e3404ddef9519b3cd3a431b302b0a6df25f14374fe1356d6d51c245e485b576625e7ec6f44c42e9a63a36210000000000090563',
)
const KEY_BYTES = 96
const SECRET_BYTES = 20

function toNumber(bytes: Uint8Array): bigint {
  return BigInt(`0x${Buffer.from(bytes).toString('hex')}`)
}

function power(base: bigint, exponent: bigint): Buffer {
  let result = 1n
  for (const bit of exponent.toString(2)) result = (((result * result) % PRIME) * (bit === '1' ? base : 1n)) % PRIME
  return Buffer.from(result.toString(16).padStart(KEY_BYTES * 2, '0'), 'hex')
}

/** Stands in for Node's `DiffieHellman`, which proves the prime again for every connection and blocks while it does. */
export class KeyExchange {
  readonly #secret = toNumber(randomBytes(SECRET_BYTES))

  generateKeys(): Buffer {
    return power(2n, this.#secret)
  }

  computeSecret(theirKey: Uint8Array): Buffer {
    return power(toNumber(theirKey), this.#secret)
  }
}
