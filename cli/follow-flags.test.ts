import { expect, test } from 'vitest'
import { followChanges, readOffset } from './follow-flags'

test.each(['2x1', 'S02E01', 'S02', ' season 2 '])('--from %j is the first episode of season 2', (from) => {
  expect(followChanges({ from }).from).toMatchObject({ season: 2, number: 1, date: null })
})

test.each(['0:1', '2', '2:x', ''])('--offset %j is refused', (typed) => {
  expect(() => readOffset(typed)).toThrow('not an offset')
})
