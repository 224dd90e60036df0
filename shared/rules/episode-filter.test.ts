import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseRelease } from '../release/release'
import { InputError } from '../util/errors'
import { parseEpisodeFilter } from './episode-filter'
import { LONGEST_EPISODE_FILTER } from './episode-filter-syntax'
import { describeReason } from './reason-words'

function whyNot(filter, numbers) {
  const reason = parseEpisodeFilter(filter).whyNot(parseRelease(`Copper Vale ${numbers}`))
  return reason && describeReason(reason)
}

test('a blank filter is no filter', () => {
  expect(parseEpisodeFilter(' ')).toBeNull()
})

test.each([
  ['2x7;', 'S2E7'],
  ['2x7-;', 'S03E01'],
  ['02X007', '2x07'],
  ['1x2; 5; 8 - 15', 'S01E09'],
  ['1x2;3x4;6', 'S03E06'],
  ['1x2 3x4', 'S03E04'],
  ['1x-3', 'S01E00'],
  ['S01E02-E04', 'S01E03'],
  ['S01E02 - S01E04', 'S01E04'],
  ['1x2', 'S01E01-03'],
  ['1x5', '- 05'],
  ['2x5', 'S2 - 05'],
  ['1x12-13', '- 12.5'],
])('%s passes %s', (filter, numbers) => {
  expect(whyNot(filter, numbers)).toBeNull()
})

test.each([
  ['2x7;', 'S02E70', 'Episode 2x70 is not 2x07'],
  ['2x7-99;', 'S03E01', 'Episode 3x01 is after 2x99'],
  ['2x3-', 'S02E02', 'Episode 2x02 is before 2x03'],
  ['2x3-', 'S01E08E09', 'Episodes 1x08–1x09 are before 2x03'],
  ['2x-3', 'S01E08', 'Episode 1x08 is before season 2'],
  ['1x2;5', 'S01E03', 'Episode 1x03 is not in the episode filter'],
  ['1x12', '- 12.5', 'Episode 1x12.5 is not 1x12'],
  ['1x1-', 'S01 1080p', 'A season pack matches no episode filter'],
  ['1x1-', '2030.03.04', 'Names a date, not an episode'],
  ['1x1-', '1920x1080', 'Names no episode'],
])('%s refuses %s', (filter, numbers, reason) => {
  expect(whyNot(filter, numbers)).toBe(reason)
})

test.each([
  ['2x3-', 'Season 2 from episode 3 on, and later seasons'],
  ['1x2;5;8-15;30-;', 'Season 1, episodes 2, 5, 8–15 and from episode 30 on, and later seasons'],
  ['1x-3;S02E04', 'Season 1, episodes up to 3; season 2, episode 4'],
])('describes %s', (filter, description) => {
  expect(parseEpisodeFilter(filter).description).toBe(description)
})

test.each([
  ['1x15-8', 'backwards'],
  ['5', 'no season'],
  ['1x', 'not an episode'],
  ['1x2-3-4', 'not an episode'],
  ['pilot', 'not an episode'],
  ['1x5-2x3', 'crosses seasons'],
  [';', 'names no episode'],
  ['1'.repeat(LONGEST_EPISODE_FILTER + 1), 'at most'],
])('says why filter %# does not read', (filter, reason) => {
  expect(() => parseEpisodeFilter(filter)).toThrow(InputError)
  expect(() => parseEpisodeFilter(filter)).toThrow(reason)
})

test('a range passes exactly the episodes in it', () => {
  const small = fc.nat(6)
  fc.assert(
    fc.property(small, small, small, small, small, (season, first, length, otherSeason, episode) => {
      const inside = otherSeason === season && episode >= first && episode <= first + length
      expect(whyNot(`${season}x${first}-${first + length}`, `S${otherSeason}E${episode}`) === null).toBe(inside)
    }),
    { seed: 5, numRuns: 500 },
  )
})
