import fc from 'fast-check'
import { expect, test } from 'vitest'
import { librarySettingsSchema } from '../../model/library'
import { parseRelease } from '../../release/release'
import { episodeOf } from '../episode'
import { ShowFacts } from '../shows/show-facts'
import { namesFor } from './naming'
import { packReader } from './pack-files'
import { extensionOf, sortFiles, stemOf } from './sorting'
import { subtitleTags } from './subtitles'

/** Files are given largest first. */
function sort(title, paths, { numberings = [], ...patterns } = {}) {
  const { videos, left } = sortFiles({
    subject: episodeOf(parseRelease(title), false),
    postedAt: 1,
    files: paths.map((path, at) => ({ path, size: 1000 - at })),
    factsOf: (name) => new ShowFacts({ names: [name], notNamed: [], numberings, unlinkedSeasons: [] }, [], []),
  })
  const placed = videos.flatMap((video) => {
    const stem = namesFor(video, video.episode.show, stemOf(video.file.path), librarySettingsSchema.parse(patterns))
    const endings = [extensionOf(video.file.path), ...video.subtitles.map(({ ending }) => ending)]
    return endings.map((ending) => stem.join('/') + ending)
  })
  return [...placed, ...left.map(({ obstacle }) => obstacle.code)]
}

test.each([
  ['Reef.S02E04E05.720p', ['a.MP4'], ['Reef/Season 02/Reef - S02E04-E05.mp4']],
  [
    'Reef.S02E04E05.720p',
    ['Reef.S02E05.mkv', 'Reef.S02E04.mkv'],
    ['Reef/Season 02/Reef - S02E04.mkv', 'Reef/Season 02/Reef - S02E05.mkv'],
  ],
  ['Late.Desk.2031.03.09.720p', ['x.mkv'], ['Late Desk/Season 2031/Late Desk - 2031-03-09.mkv']],
  ['Reef.S00E02.720p', ['x.mkv'], ['Reef/Season 00/Reef - S00E02.mkv']],
  ['[Gull] Reef - OVA 02 [1080p]', ['x.mkv'], ['Reef/Season 00/Reef - OVA 02.mkv']],
  ['[Gull] Reef - 12.5 [1080p]', ['x.mkv'], ['Reef/Season 00/Reef - Special 12.5.mkv']],
  [
    'Salt.2031.DVDRip.XviD',
    ['salt.cd1.avi', 'salt.cd2.avi'],
    ['Salt (2031)/Salt (2031) - pt1.avi', 'Salt (2031)/Salt (2031) - pt2.avi'],
  ],
  [
    'Salt.2031.1080p',
    ['s/Salt.mkv', 's/Featurettes/Making.mkv', 's/sample.mkv', 's/Subs/English.srt', 's/Subs/3_English.srt'],
    ['Salt (2031)/Salt (2031).mkv', 'Salt (2031)/Salt (2031).en.srt', 'Salt (2031)/Salt (2031).2.en.srt'],
  ],
  [
    'Reef.S03.1080p',
    ['p/Reef.S03E01.mkv', 'p/Reef.S03E02.mkv', 'p/Subs/Reef.S03E02/2_Spanish.srt', 'p/Reef.S03E01.avi'],
    [
      'Reef/Season 03/Reef - S03E01.mkv',
      'Reef/Season 03/Reef - S03E02.mkv',
      'Reef/Season 03/Reef - S03E02.es.srt',
      'second-copy',
    ],
  ],
  ['Reef (2029) S01 1080p', ['Reef (2029)/party.mkv'], ['unreadable']],
  ['Salt.2031.BluRay', ['s/BDMV/STREAM/00001.m2ts'], ['disc']],
  ['Salt.2031.1080p', ['s.part1.rar', 's.part2.rar', 'Sample/s.mkv'], ['archive']],
  [
    '[Gull] Reef (2019) [BD 1080p]',
    ['b/[Gull] Reef - 01.mkv', 'b/[Gull] Reef - 02.mkv'],
    ['Reef/Season 01/Reef - S01E01.mkv', 'Reef/Season 01/Reef - S01E02.mkv'],
  ],
  [
    'Salt Trilogy 2001-2005 1080p',
    ['b/Salt.2001.1080p.mkv', 'b/Salt.Returns.2005.1080p.mkv'],
    ['Salt (2001)/Salt (2001).mkv', 'Salt Returns (2005)/Salt Returns (2005).mkv'],
  ],
  ['Salt.Pt.2.2031.1080p', ['Salt.Pt.2.2031.1080p.mkv'], ['Salt Pt 2 (2031)/Salt Pt 2 (2031).mkv']],
  [
    'Extras.S01.1080p',
    ['Extras/Extras.S01E01.mkv', 'Extras/Extras - 02.mkv'],
    ['Extras/Season 01/Extras - S01E01.mkv'],
  ],
  [
    'Reef.S01.1080p',
    ['b/OVA/Reef - 01.mkv', 'b/Reef - 01.mkv'],
    ['Reef/Season 00/Reef - Special 01.mkv', 'Reef/Season 01/Reef - S01E01.mkv'],
  ],
  [
    'Reef.S01.1080p',
    ['p/Reef.S01E01/r.mkv', 'p/Reef.S01E02/r.part1.rar', 'p/Reef.S01E02/r.part2.rar'],
    ['Reef/Season 01/Reef - S01E01.mkv', 'archive'],
  ],
  ['Reef.S01E02.1080p', ['r.rar', 'r.r00', 'r.r01', 'r.r02', 'advert.mp4'], ['archive']],
  ['Holiday', ['h/IMG_2031.mp4', 'h/clip 01.mp4'], ['unreadable', 'unreadable']],
  ['Reef (2019) Season 1-2 S01-S02 (1080p BluRay)', ['Reef - S02E01.mkv'], ['Reef/Season 02/Reef - S02E01.mkv']],
  [
    'Reef.S01.1080p',
    ['p/Reef.S01E01.mkv', 'p/Reef.S01E02.Behind.the.Scenes.mkv', 'p/Reef.S01E02.Behind.the.Scenes.en.srt'],
    ['Reef/Season 01/Reef - S01E01.mkv', 'Reef/Season 01/Reef - S01E02.mkv', 'Reef/Season 01/Reef - S01E02.en.srt'],
  ],
  [
    'Reef.S01.1080p',
    [
      'p/Reef.S01E01.Bloopers.mkv',
      'p/Reef.S01E01.mkv',
      'p/Extras/Reef.S01E02.Bloopers.mkv',
      'p/Reef.S01E01.Bloopers.srt',
    ],
    ['Reef/Season 01/Reef - S01E01.mkv'],
  ],
  [
    'Reef.S01-S12.1080p',
    ['p/Season 1/103.mkv', 'p/Season 1/104 - Tide.mkv', 'p/Season 12/1203.mkv'],
    ['Reef/Season 01/Reef - S01E03.mkv', 'Reef/Season 01/Reef - S01E04.mkv', 'Reef/Season 12/Reef - S12E03.mkv'],
  ],
  [
    'Reef.S01.1080p',
    ['p/Season 1/099.mkv', 'p/Season 1/103.mkv'],
    ['Reef/Season 01/Reef - S01E99.mkv', 'Reef/Season 01/Reef - S01E103.mkv'],
  ],
  ['An Album [FLAC]', ['01.flac', 'cover.zip'], []],
])('%s: %j', (title, paths, expected) => {
  expect(sort(title, paths)).toEqual(expected)
})

test('a short clip about an episode that the pack lacks is not that episode', () => {
  const files = [
    { path: 'Reef.S01E01.mkv', size: 900 },
    { path: 'Reef.S01E02.Trailer.mkv', size: 40 },
  ]
  expect(packReader(files)(files[1].path)).toBeNull()
})

test('a running number is named in the show’s own count, by a pattern of the user’s', () => {
  const numberings = [{ written: null, season: 2, offset: 12, group: null, since: 0 }]
  const episodePattern = '{show}/S{season}/{episode} [{resolution}] - {group}'
  expect(sort('[Gull] Reef - 17 [1080p]', ['a.mkv'], { numberings, episodePattern })).toEqual([
    'Reef/S02/S02E05 [1080p] - Gull.mkv',
  ])
  expect(sort('Reef S01E01', ['a.mkv'], { episodePattern })).toEqual(['Reef/S01/S01E01.mkv'])
})

test.each(['{show}/{season}', '../{show}/{episode}', '{show}/../{episode}', '{show}/{title} {episode}', ''])(
  'the pattern “%s” is refused',
  (episodePattern) => expect(librarySettingsSchema.safeParse({ episodePattern }).success).toBe(false),
)

test.each([
  ['.en', '.en'],
  ['.ger.forced', '.de.forced'],
  ['.pt-BR', '.pt'],
  ['.English.HI', '.en'],
  ['12_Croatian', '.hr'],
  ['.fin', '.fi'],
  ['', ''],
  ['.1080p-GULL', ''],
])('a subtitle that ends with “%s” gets “%s”', (label, tags) => expect(subtitleTags(label)).toBe(tags))

test('every video of a pack is placed under a name of its own, or is listed', () => {
  const name = fc.tuple(
    fc.constantFrom('Reef.S01E0#', '0# - Tide', 'Season 2/E#', 'x#y'),
    fc.integer({ min: 1, max: 4 }),
  )
  fc.assert(
    fc.property(fc.array(name, { minLength: 1 }), (names) => {
      const paths = [...new Set(names.map(([form, number]) => `${form.replace('#', number)}.mkv`))]
      const outcomes = sort('Reef.S01-S02.1080p', paths)
      const placed = outcomes.filter((one) => one.includes('/'))
      expect([outcomes.length, new Set(placed).size]).toEqual([paths.length, placed.length])
    }),
    { seed: 7, numRuns: 100 },
  )
})
