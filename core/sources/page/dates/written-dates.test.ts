import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DAY, HOUR } from '../../../../shared/util/units'
import { readWrittenDates } from './written-dates'

// A Saturday, 21:00 in Tokyo.
const now = Date.UTC(2031, 2, 22, 12)
const read = (texts, timeZone = 'UTC') =>
  readWrittenDates(texts, { now, timeZone }).map((date) => date && new Date(date.time).toISOString().slice(0, 16))

test.each([
  [
    '2031-03-22T10:00',
    ['2 hours ago', '2h', '2 hrs. ago', '1h 60m', 'vor 2 Stunden', 'il y a 2 heures', 'hace 2 horas'],
  ],
  [
    '2031-03-22T10:00',
    ['2 часа назад', '2小时前', '2時間前', '2시간 전', '2 saat önce', 'Today 10:00', '10:00am', '今天 10:00'],
  ],
  [
    '2031-03-21T22:10',
    ['Y-day 22:10', 'Yesterday at 10:10 pm', 'Вчера в 22:10', 'Hier à 22:10', 'Friday 22:10', '22:10 wczoraj'],
  ],
  ['2031-03-21T12:00', ['Вчера', 'a day ago', 'vor einem Tag', '1 day ago - in TV shows']],
  ['2031-03-22T12:00', ['Today', 'just now', 'a moment ago']],
  ['2031-01-22T12:00', ['2 mo', '2 months', 'há 2 meses', '2 мес. назад']],
  ['2031-02-22T12:00', ['Last month', 'le mois dernier']],
  ['2030-03-22T12:00', ['1 year+', '1y', 'il y a 1 an']],
  [
    '2026-12-30T00:00',
    ["Dec. 30th '26", '30-Dec-2026', '12-30 2026', '2026-Dec-30', '30 Дек 26', '30, December, 2026'],
  ],
  [
    '2030-11-27T23:00',
    ['11-27 23:00', '11pm Nov. 27th', '27 Nov 23:00', '27.11 23:00', '11月27日 23:00', '27 ноября в 23:00'],
  ],
  [null, ['', 'soon', '31 Feb', '03/04/2030', 'Fishday 22:10', '12']],
])('%s is what these mean: %j', (expected, texts) => {
  expect(texts.map((text) => [text, read([text])[0]])).toEqual(texts.map((text) => [text, expected]))
})

test('a day begins in the site’s zone, and an age is the same in any', () => {
  expect(read(['Today 08:00', '2 hours ago', '03-22 08:00'], 'Asia/Tokyo')).toEqual([
    '2031-03-21T23:00',
    '2031-03-22T10:00',
    '2031-03-21T23:00',
  ])
})

test.each([
  [['03/04/2030', '25/04/2030'], '2030-04-03T00:00'],
  [['03/04/2030 1:00 PM'], '2030-03-04T13:00'],
  [['03/04/2030', '05/04/2030'], '2030-04-03T00:00'],
  [['03/04/2031'], '2031-03-04T00:00'],
  [['03/02 10:00', '25/01 10:00'], '2031-02-03T10:00'],
  [['03/04/2030', '05/06/2029'], null],
  [['31.03.21', '31.03.02', '30.12.25'], '2031-03-21T00:00'],
  [['31.03.21'], '2031-03-21T00:00'],
  [['21.03.31', '02.03.31', '25.12.30'], '2031-03-21T00:00'],
  [['26.12.20'], '2020-12-26T00:00'],
])('the dates %j together settle the order of day and month, or stay unread', (texts, first) => {
  expect(read(texts)[0]).toBe(first)
})

test('an age in hours or days reads as that age in any of several languages', () => {
  const language = fc.constantFrom(
    'en',
    'de',
    'fr',
    'es',
    'pt',
    'it',
    'nl',
    'ru',
    'uk',
    'pl',
    'cs',
    'tr',
    'sv',
    'zh',
    'ja',
    'ko',
  )
  fc.assert(
    fc.property(language, fc.integer({ min: 1, max: 300 }), fc.constantFrom('hour', 'day'), (name, count, unit) => {
      const text = new Intl.RelativeTimeFormat(name).format(-count, unit)
      const time = now - count * (unit === 'day' ? DAY : HOUR)
      expect(readWrittenDates([text], { now, timeZone: 'UTC' })).toEqual([{ time, isRelative: true }])
    }),
    { seed: 3 },
  )
})
