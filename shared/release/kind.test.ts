import { expect, test } from 'vitest'
import { parseRelease } from './release'

test.each([
  ['Moss Garden - OVA05', 'OVA', [5]],
  ['[Fen] Moss Garden OAD [720p]', 'OVA', []],
  ['[Fen] Moss Garden - 13 (OVA)', 'OVA', [13]],
  ['[Fen] Moss Garden S2 OVA [720p]', 'OVA', []],
  ['[Fen] Moss Garden (ONA) - 03', 'ONA', [3]],
  ['[Fen][苔庭物语][Moss Garden][SP02][1080P]', 'Special', [2]],
  ['[Fen] Moss Garden Specials - 01-02', 'Special', [1, 2]],
  ['Moss.Garden.S02.Christmas.Special.720p', 'Special', []],
  ['[Fen] Moss Garden The Movie [1080p]', 'Movie', []],
  ['[Fen] Moss Garden Movie 03 - Fern King [1080p]', 'Movie', [3]],
  ['[Fen] 劇場版 苔の庭 / Gekijouban Moss Garden [1080p]', 'Movie', []],
])('%s is a special', (title, special, absolute) => {
  expect(parseRelease(title)).toMatchObject({ show: 'Moss Garden', special, absolute, extra: null, seasonPack: false })
})

test.each([
  ['[Fen] Moss Garden S2 - Creditless Opening 2 [1080p]', 'opening'],
  ['[Fen]_Moss_Garden_ED2_(DVD).mkv', 'ending'],
  ['[Fen] Moss Garden [PV01][1080p]', 'trailer'],
  ['[Fen] Moss Garden 第05话 预告 [1080p]', 'trailer'],
  ['Moss Garden Season 2 Official Trailer 1080p', 'trailer'],
  ['Moss Garden S02E05 Promo "The Fern"', 'trailer'],
  ['moss.garden.s01e05.720p.x264-fern-sample.mkv', 'sample'],
  ['[Fen] Moss Garden [Menu01][1080p]', 'menu'],
  ['Moss Garden Original Soundtrack [FLAC]', 'soundtrack'],
  ['Moss.Garden.S03.Behind.the.Scenes.720p', 'behind the scenes'],
  ['Moss.Garden.S03.EXTRAS.DVDRip', 'extras'],
  ['Moss.Garden.S03.SUBPACK.DVDRip', 'subtitles'],
])('%s is an extra', (title, extra) => {
  expect(parseRelease(title)).toMatchObject({ show: expect.stringMatching(/^moss garden$/i), extra })
})

test.each([
  'Copper.Vale.S01E05.The.Trailer.Park.720p',
  'Copper.Vale.S01E05.The.Interview.720p',
  'Copper Vale - S01E05 - Opening [1080p]',
  'Copper.Vale.S00E05.Special.720p',
  'Copper.Vale.S01.Special.Edition.1080p',
  'Copper Vale Season 1-3 + Extras 720p',
  'Extras.S01E05.720p',
  'Fern.Special.Ops.S01E05.720p',
  'Copper.Menu.2022.1080p',
  '[Fen] Happy Ending - 05 [720p]',
  '[Fen] Moss Movie Night - 05',
  '[Fen] Moss Garden (01-12 + OVA) [1080p]',
  '[Fen] Moss Garden S1+S2+OVA+Movie [1080p]',
  '[Fen] Moss Garden S01E09 [1080p] (with new OP karaoke)',
])('%s is neither', (title) => {
  expect(parseRelease(title)).toMatchObject({ special: null, extra: null })
})

test.each([
  ['Dust.Walker.2024.Directors.Cut.1080p', "director's cut"],
  ['Dust.Walker.Extended.2024.1080p', 'extended'],
  ['Dust Walker (2024) 1080p 3D BluRay', '3d'],
  ['[Fen] Dust Walker - 05 [UNCENSORED]', 'uncensored'],
  ['Dust.Walker.S01E05.Extended.Family.720p', null],
  ['Her.Final.Cut.2029.1080p', null],
])('the edition of %s is %s', (title, edition) => {
  expect(parseRelease(title).edition).toBe(edition)
})

test.each([
  ['Dust.Walker.2024.HDCAM.x264-FERN', true],
  ['Dust Walker 2024 TS x264', true],
  ['Dust.Walker.2024.1080p.TC.x264', true],
  ['Dust.Walker.CAM.XviD', true],
  ['Dust.Walker.2024.1080p.ts', false],
  ['Dust.Walker.2024.1080p.x264-TS', false],
  ['Cam.2029.1080p.x264', false],
  ['Harbor.Cam.S01E05.Nanny.Cam.720p', false],
  ['[Fen] Moss Garden - 05 (1440x1080 MPEG2 TS)', false],
])('whether %s was recorded in a cinema', (title, isCinemaRecording) => {
  expect(parseRelease(title)).toMatchObject({ isCinemaRecording })
})
