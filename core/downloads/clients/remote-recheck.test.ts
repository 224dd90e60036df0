import { expect, test } from 'vitest'
import { blame } from './remote-recheck'

// Files 0 and 3 are large. Files 1 and 2 lie wholly in piece 2, which all four share.
const spans = [
  [0, 2],
  [2, 2],
  [2, 2],
  [2, 5],
]

test.each([
  ['a piece of its own', [4], [], [3]],
  ['a piece of its own and a shared one', [1, 2], [], [0]],
  ['a shared piece and an absent file', [2], [1], [1]],
  ['a shared piece alone', [2], [], [0, 1, 2, 3]],
  ['an absent file that had nothing yet', [], [3], []],
])('lost pieces are blamed on the fewest files: %s', (_, lost, absent, blamed) => {
  expect(blame({ held: [], spans }, new Set(lost), new Set(absent))).toEqual(blamed)
})
