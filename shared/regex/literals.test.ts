import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fold } from '../util/fold'
import { requiredLiterals } from './literals'
import { compilePcre } from './pcre'

test('the plain words of a pattern are found, but none inside a choice', () => {
  expect(requiredLiterals(compilePcre(String.raw`^Amber[. ]Harbour\.S\d+(720|1080)p`, 'i'))).toEqual(['harbou', 'ambe'])
  expect(requiredLiterals(compilePcre('amber|harbour', 'i'))).toEqual([])
})

test('whatever a pattern matches holds all its literals', () => {
  const piece = fc.constantFrom(
    'ab',
    'abe',
    'Ks',
    'e',
    '?',
    '*',
    '{0,2}',
    '{11}',
    '|',
    '(abe)',
    '(?!abe)',
    '[abe(]',
    '\\x61',
    '\\p{Ll}',
    '\\(',
    '.',
    '(?-i)',
  )
  const subject = fc
    .array(fc.constantFrom('ab', 'AB', 'e', '\u0301', 'ſ', '\u212a', 's', 'a', '('))
    .map((parts) => parts.join(''))
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 4 }),
      fc.array(subject, { minLength: 30, maxLength: 30 }),
      (pieces, subjects) => {
        const pattern = compilePcre(`a${pieces.join('').replace(/(?<=[?*}|)])[?*]|(?<=[?*}|)])\{[\d,]+\}/g, '')}`, 'i')
        for (const text of subjects.filter((one) => pattern.test(one))) {
          for (const literal of requiredLiterals(pattern)) expect(fold(text)).toContain(literal)
        }
      },
    ),
    { seed: 9, numRuns: 1000 },
  )
})
