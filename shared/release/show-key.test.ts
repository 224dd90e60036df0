import { expect, test } from 'vitest'
import { showKey } from './show-key'

test.each([
  ["Mr. Fennel's Yard", 'MR FENNELS YARD'],
  ['Mr Fennel’s Yard', 'mr.fennels.yard'],
  ["Grey's Harbor", 'Greys.Harbor'],
  ['Law & Harbor', 'Law.and.Harbor'],
  ['S.W.I.M.', 'S W I M'],
  ['Salt & Fern', 'Salt and Fern'],
  ['The Copper Vale', 'Copper-Vale'],
  ['Été Doré', 'Ete Dore'],
  ['Weiße Gasse', 'WEISSE GASSE'],
  ['Ｃｏｐｐｅｒ　Ｖａｌｅ', 'Copper Vale'],
])('%s is %s', (one, other) => {
  expect(showKey(one)).toBe(showKey(other))
})

test.each([
  ['Copper Vale', 'Copper Vale 2'],
  ['Low Tide', 'Low Tide (UK)'],
  ['Theory', 'Ory'],
  ['カラス', 'ガラス'],
  ['???', '!!!'],
])('%s is not %s', (one, other) => {
  expect(showKey(one)).not.toBe(showKey(other))
})
