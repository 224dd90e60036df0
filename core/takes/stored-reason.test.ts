import { expect, test } from 'vitest'
import { because } from '../../shared/model/reason'
import { reasonOf } from '../downloads/transfers/refusals'
import { isSameReason, maskReason } from './stored-reason'

test('a passkey in an error is masked before it is stored', () => {
  const reason = maskReason(reasonOf(new Error('no answer from https://site.test/get?passkey=0123456789abcdef')))
  expect(reason.params.message).toContain('site.test')
  expect(JSON.stringify(reason)).not.toContain('0123456789abcdef')
})

test.each([
  [because('few-seeders', { seeders: 1, needed: 5 }), true],
  [because('few-seeders', { seeders: 2, needed: 5 }), false],
  [because('text', { text: 'Waiting for 5 seeders: it has 1' }), true],
  [because('text', { text: 'Waiting for 5 seeders: it has 2' }), false],
  [null, false],
])('a take that waits with %j has the same reason: %s', (stored, isSame) => {
  expect(isSameReason(stored, because('few-seeders', { seeders: 1, needed: 5 }))).toBe(isSame)
})
