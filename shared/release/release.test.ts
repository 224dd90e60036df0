import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { describeEpisode } from './describe'
import { LONGEST_SEQUENCE, range } from './number-sequence'
import { parseRelease } from './release'
import { LONGEST_TITLE } from './title'

const SEEDED = { seed: 5, numRuns: 500 }

test('reads every part of a title', () => {
  expect(parseRelease('Copper.Vale.2019.S02E05.REPACK.1080p.WEB-DL.DDP5.1.H.264-FERN')).toEqual({
    show: 'Copper Vale',
    aliases: [],
    special: null,
    extra: null,
    dub: null,
    isMultiAudio: false,
    subtitles: [],
    edition: null,
    isCinemaRecording: false,
    year: 2019,
    part: null,
    season: 2,
    episodes: [5],
    absolute: [],
    half: false,
    date: null,
    seasonPack: false,
    seasons: [2],
    resolution: 1080,
    source: 'WEB-DL',
    codec: 'H.264',
    group: 'FERN',
    fix: 'REPACK',
  })
})

describe('numbering', () => {
  test.each([
    'Copper Vale S2E5',
    'Copper_Vale_2x05_HDTV',
    'Copper Vale [S02][E05]',
    'Copper Vale S02 - E05 - 12 Bells',
    'Copper Vale S02E05-720p',
    'Copper Vale S02E05-10-bit',
    'Copper.Vale.S02E05.5.Days.Later.720p',
    'Copper.Vale.205.HDTV.x264-FERN',
    'Copper Vale Season 2 Episode 5',
    'Copper Vale Saison 2 Épisode 5',
    'Copper Vale Staffel 2 Folge 5',
    'Copper Vale 2. Sezon 5. Bölüm 1080p',
    'Copper Vale 2 сезон 5 серия',
    'Copper Vale - Temporada 2 [HDTV][Cap.205]',
    'Copper Vale Series 2 5of6 720p',
    'Copper Vale 第二季 第05集',
    'Copper Vale Ｓ０２Ｅ０５',
    'www.site.test - Copper.Vale.S02E05',
  ])('%s is 2x05', (title) => {
    expect(parseRelease(title)).toMatchObject({
      show: 'Copper Vale',
      season: 2,
      episodes: [5],
      absolute: [],
      half: false,
    })
  })

  test.each(['S02E05E06E07', 'S02E05-07', 'S02E05-E07', 'S02E05 - S02E07', '2x05x06x07', '2x05-2x07', 'S02E05-7 of 9'])(
    '%s is three episodes',
    (numbers) => {
      expect(parseRelease(`Copper Vale ${numbers} 720p`)).toMatchObject({ season: 2, episodes: [5, 6, 7] })
    },
  )

  test.each([
    '[Fen] Moss Garden - 15 (1920x1080)',
    '[Fen]_Moss_Garden_-_15v2_[0A1B2C3D].mkv',
    '[Fen] Moss Garden 15 [720p]',
    '[Fen] Moss Garden - 15 [2030-03-04]',
    '[Fen] Moss Garden #15',
    '【Fen】★4月新番[苔の庭_Moss Garden][15][1080P]',
    '[Fen] 苔の庭 / Moss Garden 第十五話',
    'Moss Garden - 015 - 300 Steps',
    'Moss Garden Episode 15',
    'Moss Garden 15 VOSTFR',
    'Moss Garden 15화',
  ])('%s is number 15', (title) => {
    expect(parseRelease(title)).toMatchObject({ show: 'Moss Garden', season: null, episodes: [], absolute: [15] })
  })

  test.each(['2030.03.14', '2030 03 14', '14.03.2030', '03-14-2030', '20300314', '300314', '14th March 2030'])(
    '%s is an air date',
    (date) => {
      expect(parseRelease(`Night Desk ${date} 720p`)).toMatchObject({
        show: 'Night Desk',
        date: '2030-03-14',
        episodes: [],
      })
    },
  )

  test.each([
    ['Copper.Vale.S02.1080p.BluRay', 'Season 2 pack'],
    ['Copper Vale Season 2', 'Season 2 pack'],
    ['Copper Vale S02E01-08 of 8', 'Season 2 pack'],
    ['Copper Vale S01-S03 720p', 'Seasons 1–3 pack'],
    ['Copper Vale Season 1 & 3 720p', 'Seasons 1, 3 pack'],
    ['Copper.Vale.S02.Part.1.720p', 'Part of season 2'],
    ['Copper Vale S02E05', 'Season 2, episode 5'],
    ['Copper Vale S01E11.5', 'Season 1, episode 11.5'],
    ['Copper.Vale.Part.Two.720p.HDTV', 'Season 1, episode 2'],
    ['[Fen] Moss Garden (01-12) [Batch]', 'Episodes 1–12'],
    ['[Fen] Moss Garden - 12.5 [720p]', 'Episode 12.5'],
    ['[Fen] Moss Garden 2nd Season - 05', 'Season 2, episode 5'],
    ['Night Desk 2030-03-14', '2030-03-14'],
    ['[Fen] Moss Garden Movie 2 (2019) [1080p]', 'Movie 2'],
    ['[Fen] Moss Garden - NCOP1 [1080p]', 'Extra: opening'],
  ])('%s is described as %s', (title, description) => {
    expect(describeEpisode(parseRelease(title))).toBe(description)
  })

  test('keeps the season of an anime apart from its number', () => {
    expect(parseRelease('[Fen] Moss Garden S2 - 05')).toMatchObject({ season: null, seasons: [2], absolute: [5] })
    expect(parseRelease('[Fen] Moss Garden - S03E02 - 050')).toMatchObject({ episodes: [2], absolute: [50] })
    expect(parseRelease('[Fen] Moss Garden 100 S02E01')).toMatchObject({ show: 'Moss Garden 100', absolute: [] })
  })

  test.each([
    'Cabin 237 2012 1080p',
    'Dust.Walker.2049.1080p.BluRay',
    'Dust.Walker.2021.1920x1080.AAC.5.1.x264',
    'Dust.Walker.Part.Two.2024.1080p.WEB',
    'Dust Saga Episode 4 The Return 1983 720p',
    'Dust Walker 4x4 Rally 720p',
    'Dust.Movie.2.2019.1080p',
    'Night Desk 2030.02.31 720p',
    'fernlinux-24.04.1-desktop-amd64.iso',
    'fernlinux-2030.03.01-x86_64.iso',
    'FernLinux 9.04',
    'Fern.Quest.v1.104-GRP',
    'The Ferns - 25 (2015) FLAC',
    'Storm hits coast - 12 hurt',
    'Copper Vale renewed for season 2',
    'Fernphone S24 Review',
    'Why 2x4 timber costs more',
    'Flight 370 search resumes',
    '',
  ])('“%s” names no episode', (title) => {
    expect(describeEpisode(parseRelease(title))).toBeNull()
  })
})

test.each([
  ['Dust Walker 2049 (2017) [1080p]', { show: 'Dust Walker 2049', year: 2017 }],
  ['1931.2019.1080p.BluRay.x265-FERN', { show: '1931', year: 2019, source: 'BluRay', codec: 'H.265' }],
  ['1931 S01E01', { show: '1931', year: null }],
  ['Spider Web S01E01', { show: 'Spider Web', source: null }],
  ['Copper Vale S01E01 1080p WEB-DL', { group: null }],
  ['Copper Vale S01E01 4K HDR', { resolution: 2160 }],
  ['Dust Walker (1920x800)', { resolution: 1080 }],
  ['Copper.Vale.S01E01.proper.repack.720p', { fix: 'REPACK PROPER' }],
  ['copper.vale.s01e01.repack2.720p', { fix: 'REPACK2' }],
  ['Copper.Vale.S01E05v2.1080p', { fix: 'v2', episodes: [5] }],
  ['Proper.Tea.S01E01.720p', { fix: null }],
  ['Copper.Vale.S01E01.A.Proper.Job.720p', { fix: null }],
])('reads %s', (title, expected) => {
  expect(parseRelease(title)).toMatchObject(expected)
})

test.each([
  ['05.mkv', { absolute: [5] }],
  ['12. The Fern.mkv', { absolute: [12] }],
  ['05 - 300 Steps.mkv', { absolute: [5] }],
  ['E05 - The Fern.mkv', { season: null, absolute: [5] }],
  ['Episode 05 - The Fern.mkv', { absolute: [5] }],
  ['[Fen] 05 [1080p].mkv', { absolute: [5] }],
  ['S02E05 - The Fern (1080p).mkv', { season: 2, episodes: [5] }],
  ['S02E05.srt', { season: 2, episodes: [5], extra: 'subtitles' }],
  ['sample.mkv', { extra: 'sample' }],
  ['NCOP01.mkv', { extra: 'opening' }],
])('the file %s names no show', (name, expected) => {
  expect(parseRelease(name)).toMatchObject({ show: '', ...expected })
})

test.each([
  ['Moss Garden (01-12) [Batch]', 1, 12],
  ['Moss Garden - 01 ~ 12 [Batch]', 1, 12],
  ['[E01-E12] Moss Garden [1080p]', 1, 12],
  ['[Fen] 苔庭物语 全24话 [1080p]', 1, 24],
  ['[Fen] 苔庭物语 第05话-第08话 [1080p]', 5, 8],
  ['[Fen][苔庭物语][01-12TV全集+OVA][1080P]', 1, 12],
  ['Сад мха / Moss Garden [TV] [8 из 12] [1080p]', 1, 8],
])('%s is a batch', (title, first, last) => {
  expect(parseRelease(title)).toMatchObject({ absolute: range(first, last), special: null })
})

test.each(['Moss Garden S02E05 (17)', 'Moss Garden - 17 (S02E05)', '[Fen] Moss Garden S2 - 05 (17) [1080p]'])(
  '%s gives both counts',
  (title) => {
    expect(parseRelease(title)).toMatchObject({ show: 'Moss Garden', season: 2, episodes: [5], absolute: [17] })
  },
)

test('reads no further than the longest title', () => {
  expect(parseRelease(`${'a'.repeat(LONGEST_TITLE)} S01E02`).episodes).toEqual([])
})

test('reads back any season and episode', () => {
  const number = fc.integer({ min: 0, max: 99 })
  fc.assert(
    fc.property(number, number, fc.constantFrom('.', ' ', '_'), (season, episode, gap) => {
      const title = ['Tower', '42', `S${season}E${String(episode).padStart(2, '0')}`, '1080p', 'x264'].join(gap)
      expect(parseRelease(title)).toMatchObject({ show: 'Tower 42', season, episodes: [episode], resolution: 1080 })
    }),
    SEEDED,
  )
})

test('gives whole, rising and bounded numbers for any text', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      'S',
      'E',
      'x',
      '-',
      ' - ',
      '.',
      ' ',
      '_',
      '[',
      ']',
      '(',
      '~',
      'Season ',
      'Cap.',
      '第',
      '集',
      '720p',
      '0',
      ')',
      ' / ',
      'OVA',
      '全',
      ' из ',
    ),
    fc.nat(20).map(String),
    fc.nat(99999).map(String),
    fc.string({ unit: 'binary', maxLength: 2 }),
  )
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
      const { episodes, absolute, seasons } = parseRelease(pieces.join(''))
      for (const numbers of [episodes, absolute, seasons]) {
        expect(numbers.length).toBeLessThanOrEqual(LONGEST_SEQUENCE)
        expect(numbers.every((number, at) => Number.isInteger(number) && number > (numbers[at - 1] ?? -1))).toBe(true)
      }
    }),
    { ...SEEDED, numRuns: 2000 },
  )
})
