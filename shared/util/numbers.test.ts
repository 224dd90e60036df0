import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseSize, readNumber, readSize, writeNumber } from './numbers'

test.each([
  ['1,000', 'large', 1000],
  ['1 440', 'large', 1440],
  ['1’440', 'small', 1440],
  ['1.000.000', 'large', 1e6],
  ['1.234,5', 'large', 1234.5],
  ['1,234.5', 'small', 1234.5],
  ['1,5', 'large', 1.5],
  ['0,125', 'large', 0.125],
  ['1.500', 'small', 1.5],
  ['.5', 'small', 0.5],
  ['１２', 'large', 12],
] as const)('%s, typed for a %s quantity, is %d', (text, scale, value) => expect(readNumber(text, scale)).toBe(value))

test.each([
  ['1.440', 'large', 'Type 1440 or 1.44'],
  ['1,500', 'small', 'Type 1500 or 1.5'],
  ['1,2,3', 'large', 'Type a number'],
  ['-1', 'large', 'Type a number'],
  ['', 'large', 'Type a number'],
] as const)('“%s”, typed for a %s quantity, is asked about', (text, scale, message) =>
  expect(() => readNumber(text, scale)).toThrow(message),
)

test('what is written reads back, whatever the quantity', () => {
  fc.assert(
    fc.property(fc.nat(2_000_000), fc.constantFrom('large', 'small'), (thousandths, scale) => {
      expect(readNumber(writeNumber(thousandths / 1000), scale)).toBe(thousandths / 1000)
    }),
    { seed: 5 },
  )
})

test.each([
  ['700MB', 700 * 2 ** 20],
  ['1,500 mb', 1500 * 2 ** 20],
  ['1.500 GB', 1.5 * 2 ** 30],
  ['700 B', 700],
  ['734003200', 734003200],
  ['0', 0],
])('the typed size %s is %d bytes', (text, bytes) => expect(readSize(text)).toBe(bytes))

test.each([
  ['700', 'Add a unit, such as 700 MB'],
  ['1,500 GB', 'Type 1500 or 1.5'],
  ['1.500 MB', 'Type 1500 or 1.5'],
  ['big', 'Type a size'],
])('the typed size %s is asked about', (text, message) => expect(() => readSize(text)).toThrow(message))

test.each([
  ['700', 700],
  ['1,500 MB', 1500 * 2 ** 20],
  ['1.500 MB', 1.5 * 2 ** 20],
  ['1,5 GiB', 1.5 * 2 ** 30],
  ['1.024,5 Ko', 1024.5 * 1024],
  ['n/a', null],
])('a feed’s size %s is read without asking', (text, bytes) => expect(parseSize(text)).toBe(bytes))
