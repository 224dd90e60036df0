import fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '../util/errors'
import { compileDelimited, compilePcre, MAX_PATTERN_LENGTH } from './pcre'

test.each([
  ['(?i)moss', '', 'MOSS', 'fen'],
  ['moss(?-i)FEN', 'i', 'MoSsFEN', 'mossfen'],
  ['A(?i:[^é]я)', '', 'AxЯ', 'AÉя'],
  ['(a(?i)b|c)d', '', 'Cd', 'CD'],
  ['a.b', '', 'a\rb', 'a\nb'],
  ['(?s:a.)b.', '', 'a\nbc', 'a\nb\n'],
  ['^b$', 'm', 'a\nb\nc', 'a\rb'],
  ['a$', '', 'a\n', 'a\n\n'],
  ['a$', 'D', 'a', 'a\n'],
  ['\\Aa\\z', 'm', 'a', 'a\n'],
  ['a\\Z', '', 'a\n', 'a\nb'],
  ['a|b', 'A', 'bc', 'cb'],
  ['a \\  b + # note\n[ ]', 'x', 'a bb ', 'ab '],
  ['^a(?#note)+$', '', 'aa', 'ab'],
  ['\\d++[5x]', '', '45x', '45'],
  ['(?>a|ab)c', '', 'ac', 'abc'],
  ['^(?>a+)b', 'U', 'ab', 'aab'],
  ['a++(b)\\1\\x31', '', 'abb1', 'aba1'],
  ['a\\hb\\R\\n', '', 'a\xa0b\n\n', 'a b\r\n'],
  ['^\\Q[a.\\E+$', '', '[a..', '[ab'],
  ['\\x{1F33F}\\101\\cJ\\u00e9', '', '🌿A\né', '🌿B\né'],
  ['^.$', '', '🌿', 'ab'],
  ['\\B', '', 'ab', 'a🌿b'],
  ['[[:upper:]][[:^alpha:]_]', '', 'A1', 'Ab'],
  ['[^\\W_]', 'u', 'я', '_-'],
  ['[^\\S\\n]', '', ' ', '\n'],
  ['^[]\\w-.]+$', '', ']a-.', ','],
  ['\\p{Han}\\pL\\p{^Greek}', '', '苔ab', '苔aβ'],
  ['a\\p{Lu}', 'i', 'AB', 'Ab'],
  ['\\bfen\\b', 'i', 'яFEN', 'fens'],
  ['\\bсад\\b\\s\\d', 'iu', 'САД\xa0٣', 'фасад 3'],
  ['(?P<n>[ab])(?P=n)\\g{1}\\g{-1}\\k<n>', 'i', 'aAaAa', 'aaaab'],
  ['\\-\\ \\#\\"a{b}]', '', '- #"a{b}]', '- #"ab'],
  ['moss\\Kfen', '', 'mossfen', 'fen'],
  ['(*UTF8)(*UCP)^\\w$', '', 'é', '-'],
])('%s with flags “%s”', (pattern, flags, taken, left) => {
  const { source, flags: native } = compilePcre(pattern, flags)
  expect([taken, left].map((text) => new RegExp(source, native).test(text))).toEqual([true, false])
})

test('groups keep their names and numbers', () => {
  expect(compilePcre('(?P<show>\\w++) (?<n>\\d+)').exec('Moss 12').groups).toEqual({ show: 'Moss', n: '12' })
  expect([...compilePcre('(?i:(a))(b+)', 'U').exec('Abb')]).toEqual(['Ab', 'A', 'b'])
  expect([...compilePcre('(a)(?<b>b)', 'n').exec('ab')]).toEqual(['ab', 'b'])
})

test.each([
  ['(moss', 'never closed'],
  ['[moss', 'never closed'],
  ['moss)', 'has no “(”'],
  ['*.iso', 'nothing before it'],
  ['[z-a]', 'backwards'],
  ['a{3,1}', 'backwards'],
  ['a{,3}', 'write {0,3}'],
  ['[:digit:]', 'inside brackets'],
  ['\\y', 'not a known escape'],
  ['\\p{Moss}', 'the property'],
  ['(a(?R)?b)', 'recursion'],
  ['(a)?(?(1)b|c)', 'conditional'],
  ['a(*SKIP)(*F)|b', 'verb'],
  ['(?|(a)|(b))', 'branch reset'],
  ['(?J)(?<n>a)|(?<n>b)', 'two groups'],
  ['(a)\\2', 'no group'],
  ['(a)?b\\1', 'may not have matched'],
  ['(a*)+b\\1', 'can be empty'],
  ['(?:|a)*+b', 'can be empty'],
  ['(?<=(a)\\1)', 'lookbehind'],
  ['A(?i)(b)\\1', 'ignores case'],
  ['(?=a\\K)', 'lookaround'],
])('refuses %s', (pattern, reason) => {
  expect(() => compilePcre(pattern)).toThrow(InputError)
  expect(() => compilePcre(pattern)).toThrow(reason)
})

test('refuses patterns past the limits', () => {
  expect(() => compilePcre('a'.repeat(MAX_PATTERN_LENGTH + 1))).toThrow('too long')
  expect(() => compilePcre('('.repeat(5000))).toThrow('nested')
  expect(() => compilePcre('\\b'.repeat(5000), 'u')).toThrow('Unicode classes')
})

test.each([
  [' /moss.fen/siu\n', 'MOSS\nFEN'],
  ['#a/b#', 'a/b'],
  ['/a\\/b/', 'a/b'],
  ['{^\\d{2}$}', '12'],
  ['((a)b)', 'ab'],
  ['/\\xe9/u', 'é'],
])('reads the delimiters of %s', (text, taken) => {
  expect([taken, 'other'].map((subject) => compileDelimited(text).test(subject))).toEqual([true, false])
})

test.each(['', 'moss', '/moss', '/moss\\/', '/moss/g', '/a/b/', '/\\xc3\\xa9/'])('refuses delimited “%s”', (text) => {
  expect(() => compileDelimited(text)).toThrow(InputError)
})

test('any pattern compiles or is refused with a reason', () => {
  const unit = fc.constantFrom(...'a1é🌿()[]{}|*+?^$.-,:<>=!\\QEPpkgx', '(?', '(?i)', '(?<n>', '\\1', '{2}', '\ud800')
  const property = fc.property(fc.string({ unit }), fc.constantFrom('', 'i', 'xu'), (pattern, flags) => {
    let native: string
    try {
      native = compilePcre(pattern, flags).flags
    } catch (error) {
      expect(error).toBeInstanceOf(InputError)
      return
    }
    expect(native).toMatch(/^i?u$/)
  })
  fc.assert(property, { seed: 1, numRuns: 5000 })
})

test('quoted text matches itself', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), (text) => {
    fc.pre(!text.includes('\\E'))
    expect(compilePcre(`\\A\\Q${text}\\E\\z`, 'ix').test(text)).toBe(true)
  })
  fc.assert(property, { seed: 1 })
})
