import { expect, test } from 'vitest'
import { KeyExchange } from './key-exchange'

test('two sides agree on a secret of the full length, which differs each time', () => {
  const secrets = Array.from({ length: 20 }, () => {
    const [ours, theirs] = [new KeyExchange(), new KeyExchange()]
    const secret = ours.computeSecret(theirs.generateKeys())
    expect([secret.length, secret]).toEqual([96, theirs.computeSecret(ours.generateKeys())])
    return secret.toString('hex')
  })
  expect(new Set(secrets).size).toBe(20)
})
