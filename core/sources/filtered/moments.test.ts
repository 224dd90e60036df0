import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE } from '../../../shared/util/units'
import { readDuration, readMoment } from './moments'

const WEDNESDAY = Date.parse('2030-03-13T15:30:00Z')

test.each([
  ['now', '2030-03-13T15:30'],
  ['Yesterday', '2030-03-12T00:00'],
  ['tomorrow noon', '2030-03-14T12:00'],
  ['today 5pm', '2030-03-13T17:00'],
  ['-2 weeks', '2030-02-27T15:30'],
  ['+1 day 2 hours', '2030-03-14T17:30'],
  ['3 months ago', '2029-12-13T15:30'],
  ['last year', '2029-03-13T15:30'],
  ['last monday', '2030-03-11T00:00'],
  ['next Wednesday', '2030-03-20T00:00'],
  ['friday', '2030-03-15T00:00'],
  ['last day of last month midnight', '2030-02-28T00:00'],
  ['2014-12-31 23:59:59 +1200', '2014-12-31T11:59:59'],
  ['2021-01-01 +1 week', '2021-01-08T00:00'],
  ['2021-07-01 12:00 Europe/Paris', '2021-07-01T10:00'],
  ['03/04/2021', '2021-03-04T00:00'],
  ['03-04-2021', '2021-04-03T00:00'],
  ['March 2021', '2021-03-01T00:00'],
  ['@86400', '1970-01-02T00:00'],
])('%s', (text, expected) => expect(readMoment(text, WEDNESDAY)).toBe(Date.parse(`${expected}Z`)))

test.each(['soonish', '2 wekes', '2030-02-31', '+999999999 years'])('“%s” is refused', (text) =>
  expect(() => readMoment(text, WEDNESDAY)).toThrow(text),
)

test('a duration is in seconds unless it says otherwise, in either case', () => {
  expect(['90', '30m', '1.5 h', '7D', '2 days'].map(readDuration)).toEqual([
    90_000,
    30 * MINUTE,
    1.5 * HOUR,
    7 * DAY,
    2 * DAY,
  ])
  expect(() => readDuration('7x')).toThrow(/not a duration/)
})
