import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fold, foldWithOrigins } from './fold'

test.each([
  ['Moss.GARDEN', 'moss.garden'],
  ['Ｓ０３　Ｅ０４', 's03 e04'],
  ['Wren’s “Nest”', 'wren\'s "nest"'],
  ['CRE\u0300ME', 'crème'],
  ['ΚΗΠΟΣ κηπος', 'κηποσ κηποσ'],
  ['İZMİR', 'izmir'],
  ['ｶﾞｰﾃﾞﾝ', 'ガーデン'],
])('folds %s', (text, folded) => {
  expect(fold(text)).toBe(folded)
  expect(foldWithOrigins(text).folded).toBe(folded)
})

test('composed and decomposed text fold alike, and folding again changes nothing', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), (text) => {
    expect(fold(text.normalize('NFD'))).toBe(fold(text))
    expect(fold(fold(text))).toBe(fold(text))
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})
