import fc from 'fast-check'
import { expect, test } from 'vitest'
import { describePattern, tagCaution } from './describe'

test.each([
  ['ferry|harbour', 'i', '“ferry” or “harbour” (in any case)'],
  ['^Ads$|\\[1080p\\]$', '', 'nothing but “Ads” or “[1080p]” at the end (case-sensitive)'],
  ['^720', '', '“720” at the start'],
  ['(a|b)c', '', 'a match for (a|b)c'],
  ['S\\d', '', 'a match for S\\d'],
])('/%s/%s looks for %s', (pattern, flags, words) => expect(describePattern(pattern, flags)).toBe(words))

test('escaped text is read back as that text', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), (text) => {
      expect(describePattern(text.replace(/\W/g, '\\$&'))).toContain(`“${text}”`)
    }),
    { seed: 1 },
  )
})

test('a tag in square brackets gets a caution, and a choice of characters does not', () => {
  expect(tagCaution('[1080p]')).toBe(
    '[1080p] means any one of the characters 1, 0, 8 or p. For the text itself, write \\[1080p\\]',
  )
  expect(['[Kelp] Reef', 'Reef.*[720p]', '(?i)[HD]|x'].filter((pattern) => !tagCaution(pattern))).toEqual([])
  expect(['gr[ae]y', '[Kk]ite', 'part [123]', '[a-z]', '[ab]+', '\\[1080p\\]'].filter(tagCaution)).toEqual([])
})
