import { expect, test } from 'vitest'
import { inventSeason } from './invent'
import { playToWeir } from './play-weir'
import { score } from './score'

const posting = (title, holds, files) => ({ title, at: 0, feed: 'tv', holds: holds && { show: 'A', ...holds }, files })

test('the score tells a repair and a double episode from a second copy', () => {
  const all = Array.from({ length: 12 }, (_, index) => index + 1)
  const requests = [
    { posting: posting('one', { episodes: [1], group: 'X' }) },
    { posting: posting('repair', { episodes: [1], group: 'X', isFix: true }) },
    { posting: posting('another’s repair', { episodes: [1], group: 'Y', isFix: true }) },
    { posting: posting('double', { episodes: [1, 2], group: 'Y' }) },
    { posting: posting('dub') },
    { posting: posting('pack', { episodes: all, group: 'Z' }, all), ticked: all.slice(0, 10) },
  ]
  expect(score({ shows: [{ name: 'A', story: 'plain' }] }, requests)).toEqual({
    missed: ['A 12 (plain)'],
    doubled: ['A 1: another’s repair', 'A 2: pack'],
    unwanted: ['dub'],
  })
})

test('a season with a week offline brings each episode once and nothing else', { timeout: 180_000 }, async () => {
  const season = inventSeason(1)
  const { requests } = await playToWeir(season, { everyHours: 36 })
  expect(score(season, requests)).toEqual({ missed: [], doubled: [], unwanted: [] })
})
