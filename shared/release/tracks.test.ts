import { expect, test } from 'vitest'
import { parseRelease } from './release'

test.each([
  ['Copper.Vale.S01E05.GERMAN.DL.1080p', 'german', true, []],
  ['Copper.Vale.S01E05.Der.Turm.German.DD51.Dubbed.1080p', 'german', false, []],
  ['Copper.Vale.S01E05.MULTi.VFF.1080p', 'french', true, []],
  ['Copper.Vale.S01E05.MULTi.1080p', null, true, []],
  ['Copper.Vale.S01E05.VOSTFR.720p', null, false, ['french']],
  ['Copper.Vale.S01E05.German.Subbed.720p', null, false, ['german']],
  ['Copper.Vale.S01E05.iTA.ENG.1080p.Sub.Ita.Eng-FERN', 'italian', true, ['italian', 'english']],
  ['Copper Vale S01E05 1080p [Hindi + English] ESubs 1.2 GB', 'hindi', true, ['english']],
  ['Гавань / Harbor [S02] WEB-DL MVO + Original + Sub (Rus, Eng)', 'russian', true, ['russian', 'english']],
  ['[Fen] Moss Garden (Dub) - 05', 'english', false, []],
  ['Moss Garden Episode 5 English Dubbed', 'english', false, []],
  ['[Fen] Moss Garden - 05 [Dual Audio][Eng Sub]', null, true, ['english']],
  ['[Fen] Moss Garden - 05 [1080p][Multiple Subtitle] [ENG][FRE]', null, false, ['multi', 'english', 'french']],
  ['[Fen][苔庭物语][05][1080p][简日双语]', null, false, ['chinese']],
  ['[Fen] 苔庭物語 [中文配音] - 05 [1080P][CHT]', 'chinese', false, ['chinese']],
  ['[Fen] Moss Garden - 05 RAW (1280x720)', null, false, ['none']],
])('reads the tracks of %s', (title, dub, isMultiAudio, subtitles) => {
  expect(parseRelease(title)).toMatchObject({ dub, isMultiAudio, subtitles })
})

test.each([
  'The.French.Baker.S01E05.720p',
  'Copper.Vale.S01E05.French.Toast.1080p',
  'Copper.Vale.S01E05.The.Tall.German.1080p',
  'Copper.Vale.S01E05.1080p.WEB.DL.ENG.x264-FERN',
  'Copper.Vale.S01E05.KOREAN.1080p',
  '[Fen] Koke no Niwa - 05 [1080p] [Japanese Audio]',
])('%s names no dub', (title) => {
  expect(parseRelease(title)).toMatchObject({ dub: null, isMultiAudio: false, subtitles: [] })
})
