import { expect, test } from 'vitest'
import { showKey } from './show-key'

test.each([
  ["Mr. Fennel's Yard", 'MR FENNELS YARD'],
  ['Mr Fennel’s Yard', 'mr.fennels.yard'],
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
  ['Theory', 'Ory'],
  ['カラス', 'ガラス'],
  ['???', '!!!'],
])('%s is not %s', (one, other) => {
  expect(showKey(one)).not.toBe(showKey(other))
})
