import fc from 'fast-check'
import { expect, test } from 'vitest'
import { dayOrderOf, parseDate } from './dates'

test.each([
  'Mon, 14 Jan 2030 15:30:00 GMT',
  'mon, 14 JAN 30 10:30 EST',
  '14 January 2030 16:30:00 +01:00',
  'Mon, 14 Jan 2030 21:00:00 GMT+0530 (India)',
  'Mon Jan 14 15:30:00 UTC 2030',
  'Mon Jan 14 16:30:00 +0100 2030',
  'January 14th, 2030 3:30 pm',
  'Mo, 14. Januar 2030 16:30:00 CET',
  'lun., 14 janv. 2030 16:30:00 +0100',
  '14 января 2030 18:30 MSK',
  '2030-01-14T07:30:00.000-08:00',
  '2030-01-14 15:30',
  '20300114T153000Z',
  '2030年1月14日 15:30',
  '14/01/2030 15:30:00',
  '01/14/2030 3:30:00 PM',
  '14.01.2030 15:30',
  '1894635000',
])('%s', (text) => expect(parseDate(text)).toBe(Date.UTC(2030, 0, 14, 15, 30)))

test.each(['', 'soon', '31 Feb 2030', '2030-13-01', '0000-00-00 00:00:00', '14 Jan 2030 25:61'])(
  '“%s” does not read',
  (text) => {
    expect(parseDate(text)).toBeNull()
  },
)

test('day and month are not guessed, but the feed’s other dates can settle them', () => {
  expect(parseDate('03/04/2030')).toBeNull()
  expect(parseDate('03/04/2030', { dayOrder: dayOrderOf(['03/04/2030', '28/03/2030']) })).toBe(Date.UTC(2030, 3, 3))
  expect(parseDate('03/04/2030', { dayOrder: dayOrderOf(['02/28/2030']) })).toBe(Date.UTC(2030, 2, 4))
})

test('the standard spellings of any instant read as that instant', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 4e9 }), (seconds) => {
      const date = new Date(seconds * 1000)
      for (const text of [date.toISOString(), date.toUTCString(), date.toString()])
        expect(parseDate(text)).toBe(seconds * 1000)
    }),
    { seed: 4 },
  )
})
