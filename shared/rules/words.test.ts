import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { InputError } from '../util/errors'
import { fold } from '../util/fold'
import { describeReason } from './reason-words'
import { parseUnwanted, parseWanted } from './words'
import { MAX_WORDS_LENGTH } from './words-syntax'

describe('Must contain', () => {
  test.each([
    ['GARDEN  moss', 'Moss.Garden.S01', 'Moss.Field'],
    ['port', 'Airport Diaries', 'Harbour'],
    ['"port"', 'Airport_Port_Diaries', 'Airport Ports'],
    ['“moss garden”', 'Moss._Garden.S01', 'Garden.Moss'],
    ['"Dr. Wren"', 'Dr.Wren.S01', 'Dr.Wrench'],
    ['"сад"', 'Тихий Сад', 'Фасад'],
    ['"s01e04"', '苔庭S01E04字幕', '苔庭S01E045'],
    ['"s01e0?"', 'Moss S01E04', 'Moss S01E041'],
    ['"moss*"', 'Mossy Garden', 'Peatmoss'],
    ['"a|b"', 'x a|b', 'a'],
    ['moss 720p | fen', 'Fen', 'Moss 1080p'],
    ['|moss||', 'Moss', 'Fen'],
    ['moss (x265|hevc)', 'Moss HEVC', 'Fen HEVC'],
    ['moss (x265 | )', 'Moss x265', 'Moss'],
    ['(720|1080)p', 'Moss 720p', 'Moss 720 pilot'],
    ['(web (dl|rip)|"blu ray")', 'Moss.WEB-DL', 'Moss.WEB'],
    ['(1999)', 'Moss (1999)', 'Moss 1999'],
    ['[Fen] Moss Garden', '[Fen] Moss Garden - 03', '[Oak] Moss Garden - 03'],
    ['(moss|fen', '(moss', 'moss'],
    ['"moss garden', 'garden "moss', 'moss garden'],
    ['12" 7"', '7" and 12" singles', '12 7'],
    ['moss & fen', 'Fen & Moss', 'Moss and Fen'],
    ['moss*720p', 'Moss Garden 720p', '720p Moss'],
    ['a?b', 'a🌿b', 'ab'],
    ['c++*$5', 'C++ for $5', 'C for 5'],
    ["ｗｒｅｎ's", 'Wren’s Nest', 'Wrens Nest'],
    ['crème', 'CRE\u0300ME', 'Creme'],
  ])('%s takes %s and not %s', (text, taken, left) => {
    expect([taken, left].map((title) => parseWanted(text).test(fold(title)))).toEqual([true, false])
  })

  test.each(['', ' ', '| |', '""', '(|)'])('“%s” asks for nothing', (text) => {
    expect([parseWanted(text), parseUnwanted(text)]).toEqual([null, null])
  })

  test.each([
    ['Moss garden 1080p', 'Titles with “moss”, “garden” and “1080p”'],
    ['moss|fen', 'Titles with “moss” or “fen”'],
    ['moss (x265|hevc)|"fen"', 'Titles with “moss” and either “x265” or “hevc”, or with the whole word “fen”'],
  ])('describes %s', (text, description) => {
    expect(parseWanted(text).description).toBe(description)
  })

  test('names what is missing', () => {
    const wanted = parseWanted('moss garden 1080p|fen')
    expect(describeReason(wanted.nearMiss('moss garden 720p'))).toBe('Has no “1080p”')
    expect(wanted.nearMiss('moss field 720p')).toBeNull()
    expect(describeReason(wanted.whyNot('moss field 720p'))).toBe('Has no “garden” or “1080p”')
  })

  test('needles prefer a name to a resolution, and are absent when any title could match', () => {
    expect(parseWanted('1080p moss|web (fen|oak)').needles).toEqual(['moss', 'fen', 'oak'])
    expect(parseWanted('moss|???').needles).toEqual([])
  })

  test.each([
    ['moss ssg 720p', 'MossGarden moss', ['MossG', 'moss']],
    ['crème 4k', 'ﬁne CRE\u0300ME ４Ｋ', ['CRE\u0300ME', '４Ｋ']],
    ['"moss garden" s01*720p', 'Moss.Garden.S01E02.720p', ['Moss.Garden', 'S01', '720p']],
  ])('highlights %s in %s', (text, title, parts) => {
    const spans = parseWanted(text).highlights(title)
    expect(spans.map((span) => title.slice(...span))).toEqual(parts)
  })

  test('wildcards finish on a long title', () => {
    expect(parseWanted('*a*a*a*a*a*?b').test(`b${'a'.repeat(200_000)}`)).toBe(false)
    expect(parseWanted('"? ? ? a"').test(`a${' '.repeat(200_000)}`)).toBe(false)
  })

  test('refuses text past the limits', () => {
    expect(() => parseWanted('a'.repeat(MAX_WORDS_LENGTH + 1))).toThrow(InputError)
    expect(() => parseWanted('(a|b)'.repeat(60))).toThrow(InputError)
  })
})

describe('Must not contain', () => {
  test.each([
    ['german dubbed', 'Moss DUBBED', 'Contains “dubbed”'],
    ['480p | 720p', 'Moss.720p', 'Contains “720p”'],
    ['480p|', 'Moss.720p', null],
    ['(480p|720p)', 'Moss.720p', 'Contains “720p”'],
    ['"cam"', 'Camellia', null],
    ['web & 1080p cam', 'Moss WEB 720p', null],
    ['web & 1080p cam', 'Moss WEB 1080p', 'Contains “web” and “1080p”'],
    ['cam &', 'Moss & Fen', null],
    ['r&b', 'Rob', null],
  ])('%s on %s', (text, title, reason) => {
    const found = parseUnwanted(text).find(fold(title))
    expect(found && describeReason(found)).toBe(reason)
  })

  test('describes itself', () => {
    expect(parseUnwanted('german dubbed').description).toBe('Leaves out titles with “german” or “dubbed”')
  })
})

const textOf = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 })

test('wildcards agree with the regular expression they stand for', () => {
  const property = fc.property(textOf('ab*?'), textOf('ab🌿'), (text, title) => {
    const expected = new RegExp(text.replaceAll('*', '.*').replaceAll('?', '.'), 'u').test(title)
    expect(parseWanted(text)?.test(title) ?? true).toBe(expected)
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

test('any text reads, needles never hide a match, and highlights are in order', () => {
  const property = fc.property(textOf('aab é|()"*?&.[\\'), textOf('aAb .É(ﬁ🌿\u0301'), (text, title) => {
    const wanted = parseWanted(text)
    if (!wanted) return
    if (wanted.test(fold(title)) && wanted.needles.length > 0) {
      expect(wanted.needles.some((needle) => fold(title).includes(needle))).toBe(true)
    }
    const edges = [-1, ...wanted.highlights(title).flat(), title.length + 1]
    expect(edges).toEqual([...new Set(edges)].sort((a, b) => a - b))
  })
  fc.assert(property, { seed: 1, numRuns: 3000 })
})
