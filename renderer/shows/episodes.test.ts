import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fittingRun, sectionOf } from './episodes'

test('a strip holds the chosen episode, and fits with its labels', () => {
  const seasons = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 8 })
  const property = fc.property(seasons, fc.nat(), fc.integer({ min: 2, max: 40 }), (lengths, pick, slots) => {
    const episodes = lengths.flatMap((length, season) =>
      Array.from({ length }, (_, at) => ({ season: season + 1, number: at + 1, date: null })),
    )
    const anchor = pick % episodes.length
    const { start, end } = fittingRun(episodes, anchor, slots)
    const run = episodes.slice(start, end)
    expect(run).toContain(episodes[anchor])
    expect(run.length + new Set(run.map(sectionOf)).size).toBeLessThanOrEqual(slots)
    if (episodes.length + lengths.length <= slots) expect(run).toEqual(episodes)
  })
  fc.assert(property, { seed: 16 })
})
