import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseRelease } from './release'
import { showKey } from './show-key'

test.each([
  ['Koke no Niwa (The Moss Garden) - 02', 'Koke no Niwa', ['The Moss Garden']],
  ['苔庭物语第五季 / Moss Garden V - 11', 'Moss Garden', ['苔庭物语']],
  ['[Fen][国漫][苔庭 第2季][Moss Garden Ⅱ][2030][05][GB]', 'Moss Garden', ['苔庭']],
  ['【Fen】★4月新番★[苔庭物语/コケニワ/Moss Garden][07][1080p]', 'Moss Garden', ['苔庭物语', 'コケニワ']],
  ['Fen字幕组★苔庭物语★Moss Garden★05★1920x1080★繁体中文', 'Moss Garden', ['苔庭物语']],
  ['[Fen] Moss Garden - 苔庭物語 第二季 - 05 [1080P]', 'Moss Garden', ['苔庭物語']],
  ['苔庭物语.第二季.Moss.Garden.S02E05.1080p', 'Moss Garden', ['苔庭物语']],
  ['[Fen] 蕨/零 / Fern/Zero - 05', 'Fern/Zero', ['蕨/零']],
  ['Гавань (2 сезон: 1-8 серии из 10) / Harbor / 2023 / WEB-DLRip', 'Harbor', ['Гавань']],
  ['Сериалы / Пыль / Dust Walker (Иван Мхов / Ivan Mkhov) [2021, BDRip]', 'Dust Walker', ['Пыль']],
  ['Dust.Walker.AKA.Le.Marcheur.1990.720p', 'Dust Walker', ['Le Marcheur']],
  ['Moss Garden S01E05 1080p WEB-DL H 264-FERN (Koke no Niwa, Multi-Subs)', 'Moss Garden', ['Koke no Niwa']],
  ['[Fen] Koke no Niwa - 05 [1080p] | Moss Garden', 'Koke no Niwa', ['Moss Garden']],
])('%s has several names', (title, show, aliases) => {
  expect(parseRelease(title)).toMatchObject({ show, aliases })
})

test.each([
  ['Low.Tide.UK.S22E06', 'Low Tide UK'],
  ['Low.Tide.SE.S22E06.720p', 'Low Tide SE'],
  ['Low Tide (New Zealand) S22E06', 'Low Tide (New Zealand)'],
  ['Low Tide [US] - 1x05', 'Low Tide US'],
  ['From.S03E02', 'From'],
  ['S.W.I.M.2017.S07E01', 'S W I M'],
  ['Ringside.RAW.2030.03.04.720p', 'Ringside RAW'],
  ['Osric.VIII.S01E05.720p', 'Osric VIII'],
  ['Dust Walker II 1982 1080p', 'Dust Walker II'],
  ['(500).Ferns.(2009).1080p', '(500) Ferns'],
  ['[Fen] Fern Rider V3 - 05', 'Fern Rider V3'],
  ['[Fen] Fern 1/2 - 05', 'Fern 1/2'],
  ['[Fen] We Are [Moss] People - 05', 'We Are Moss People'],
  ['[Fen] Moss Garden: Side Stories - 03', 'Moss Garden: Side Stories'],
  ['[Fen] Moss Garden (Side Stories) - 03', 'Moss Garden (Side Stories)'],
  ['[Fen] Moss Garden (2019) - Fern Diaries - 03', 'Moss Garden - Fern Diaries'],
  ['[Fen] Moss Garden S2 - Fern Diaries - 03', 'Moss Garden - Fern Diaries'],
  ['[Fen] Koke no Niwa / Moss Garden - Fern Diaries - 03', 'Moss Garden - Fern Diaries'],
  ['[Fen] Moss Garden Fern Diaries - 03 [720p] (Moss Garden)', 'Moss Garden Fern Diaries'],
  ['[Fen][苔庭物语][蕨篇][05][1080p]', '苔庭物语 蕨篇'],
])('%s keeps what tells it apart', (title, show) => {
  expect(parseRelease(title)).toMatchObject({ show, aliases: [] })
})

test.each([
  '[Fen] Moss Garden (English Dub) - 05',
  '[Fen] Moss Garden (TV) (Uncensored) - 05',
  '[Fen] Moss Garden (Reed Fansub) - 05',
  '[Fen] Moss Garden - 05 [1080p] (Weekly Release)',
  '[Fen] Moss Garden S01E05 [1080p] (Koke no Niwa Season 2)',
  '[Fen][Reed][Moss Garden][B-Stream][05][1080p]',
  '[Fen][BDRip][Moss Garden][05]',
  '[Fen] Moss Garden - Vol.01 [BD]',
  '[Fen] 05 - Moss Garden [720p]',
  '[Moss Garden][05][1080p]',
  '(Fen)_Moss_Garden_-_05_(720p).mkv',
  '[1080p] Moss Garden - 05',
  '[S02E05] Moss Garden [1080p]',
  'Moss Garden / English / S01E05',
  'Moss Garden | FernTV | S01E05',
  'Moss Garden 720p HDTV S01E05',
  'Moss Garden - The Complete First Season 720p',
  'Moss.Garden.German.DL.AC3.Dubbed.BluRay',
  'Moss.Garden.IMAX.EDITION.HQ.2018.BluRay',
])('%s names only the show', (title) => {
  expect(parseRelease(title)).toMatchObject({ show: 'Moss Garden', aliases: [] })
})

test.each([
  'Moss Garden V - 11',
  'Moss Garden 5th Season - 11',
  'Moss Garden Season 5 - 11',
  'Moss Garden Season V - 11',
  '苔庭物语 / Moss Garden S05 - 11',
  '苔庭物语 第五季 / Moss Garden - 11',
  '[苔庭物语][Moss Garden V][11]',
  '[Season 5] Moss Garden - 11 [1080p]',
  'Сад мха (ТВ-5) / Moss Garden - 11',
])('%s is number 11 of season 5', (title) => {
  expect(parseRelease(title)).toMatchObject({ show: 'Moss Garden', season: null, seasons: [5], absolute: [11] })
})

test('keeps a numeral in an alias unless the title confirms the season', () => {
  expect(parseRelease('Moss Garden V - 11').aliases).toEqual(['Moss Garden V'])
  expect(parseRelease('Moss Garden V S05E11').aliases).toEqual([])
})

test('tells the second half of a season from the first', () => {
  expect(parseRelease('[Fen] Moss Garden S2 Part 2 - 03')).toMatchObject({ show: 'Moss Garden', part: 'cour 2' })
})

test('gives names that are plain and differ from each other, for any text', () => {
  const piece = fc.constantFrom(
    ...['Moss', 'Fern Vale', '苔庭', 'Сад', ' ', '.', ' / ', '/', ' - ', '(', ')', '[', ']', '★', '\n'],
    ...['II', 'S2', '第二季', '05', 'OVA', '2019', '720p', 'Dub', 'UK'],
  )
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 24, size: 'max' }), (pieces) => {
      const { show, aliases } = parseRelease(pieces.join(''))
      const names = [show, ...aliases]
      expect(new Set(names.map(showKey)).size).toBe(names.length)
      expect(aliases).not.toContain('')
      for (const name of names) expect(name).not.toMatch(/\n|^ | $/)
    }),
    { seed: 5, numRuns: 3000 },
  )
})
