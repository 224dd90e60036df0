import fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatSizeBeside, readSize, writeSize } from './numbers'
import { MIB } from './units'

test.each(['10.5 GB', '700 MB', '1.25 GB', '2.0 GB'])('%s reopens as it was typed', (typed) => {
  expect(writeSize(readSize(typed))).toBe(typed)
})

test('any size reads back as the same bytes', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 2 ** 42 }), (bytes) => readSize(writeSize(bytes)) === bytes),
    { seed: 1 },
  )
})

test('a size is never written as the limit that it breaks', () => {
  expect([2 * MIB, 1.02 * MIB, MIB + 1, MIB - 1].map((size) => formatSizeBeside(size, MIB))).toEqual([
    '2.0 MB',
    '1.02 MB',
    '1,048,577 bytes',
    '1,048,575 bytes',
  ])
})
