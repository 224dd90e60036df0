import { expect, test } from 'vitest'
import { describeSetting, wordsOf } from './field-names'

test.each([
  ['fullText.maxPages: must be from 1 to 50', '“The number of pages” must be from 1 to 50'],
  ['rule.mustContain: cannot be empty', '“Must contain” cannot be empty'],
  ['example.test: the server did not answer', 'example.test: the server did not answer'],
])('%s', (message, words) => expect(wordsOf(new Error(message))).toBe(words))

test('an imported setting has its name from Settings', () => {
  expect(['refreshMinutes: 45', 'dht: false'].map(describeSetting)).toEqual(['Refresh every (minutes): 45', 'DHT: off'])
})
