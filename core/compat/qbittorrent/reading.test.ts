import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ruleDraftSchema } from '../../../shared/model/rule'
import { readConditions } from '../../../shared/rules/compile'
import { fold } from '../../../shared/util/fold'
import { QtSettings } from './ini'
import { cookieJarOf, feedProxyOf, restrictionsOf } from './network'
import { convertWords } from './words'

function matches(mustContain, mustNotContain, title) {
  const words = convertWords({ mustContain, mustNotContain, useRegex: false }, () => {})
  const read = readConditions(ruleDraftSchema.parse(words))
  expect(read.problems).toEqual({})
  const isWanted = read.wanted?.test(fold(title)) ?? read.wantedPattern?.test(title) ?? true
  return isWanted && !(read.unwanted?.find(fold(title)) ?? read.unwantedPattern?.test(title))
}

test.each([
  ['', 'fen cam', 'Fen', 'Cam Fen'],
  ['', 'fen & cam', 'Fen and Cam', 'Fen & Cam'],
  ['fen (720|1080)p', '', 'Fen (720p)', 'Fen 720p'],
  ['e0[1-3]', '', 'E02', 'E04'],
  ['e0[^12]', '', 'E03', 'E01'],
  ['e0[!12]', '', 'E03', 'E01'],
  ['[xh]264 gr[ae]y', '', 'Grey h264', 'Grey 264'],
  ['[[]Reed]', '', '[Reed] Fen', 'Reed Fen'],
  ['[Reed-raws]*fen', '', '[Reed-raws] Fen', 'Old Fen'],
  ['[Reed] e0[12]', '', '[Reed] E01', 'Red E01'],
  ['[Reed fen', '', '[Reed] Fen', 'Reed Fen'],
  ['"old fen"', '', 'Old.Fen', 'Fen Old'],
  ['"old fen" e0[12]', '', 'Old.Fen.E01', 'Bold.Fen.E01'],
  ['a\\b', '', 'A\\B', 'AB'],
  ['fen||', 'cam| ', 'Fen', 'Moor'],
  ['誰？', '', '誰？', '誰か'],
])('“%s” but not “%s” takes %s and leaves %s', (wanted, unwanted, taken, left) => {
  expect([taken, left].map((title) => matches(wanted, unwanted, title))).toEqual([true, false])
})

test('words with any of Weir’s signs in them match as plain substrings', () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab&().^+'), minLength: 1, maxLength: 3 })
  const field = fc.array(fc.array(word, { minLength: 1, maxLength: 3 }), { maxLength: 3 })
  const typed = (alternatives) => alternatives.map((words) => words.join(' ')).join('|')
  fc.assert(
    fc.property(field, field, fc.array(word, { minLength: 4 }), (wanted, unwanted, parts) => {
      const title = parts.join(' ')
      const has = (alternatives) => alternatives.some((words) => words.every((one) => title.includes(one)))
      expect(matches(typed(wanted), typed(unwanted), title)).toBe(
        (wanted.length === 0 || has(wanted)) && !has(unwanted),
      )
    }),
    { seed: 6, numRuns: 1000 },
  )
})

test('settings are read with Qt’s quotes, escapes, lists and maps', () => {
  const conf = new QtSettings(String.raw`[A]
    B\Path = "D:\\Caf\xe9, two"
    List=one two, "t;hree"
    Map=@Variant(\0\0\0\b\0\0\0\x1\0\0\0\x4\0t\0v\0\0\0\n\0\0\0\x4\0/\0m)`)
  expect(conf.text('A/B/Path')).toBe('D:\\Café, two')
  expect(conf.list('A/List')).toEqual(['one two', 't;hree'])
  expect(conf.map('A/Map')).toEqual([['tv', '/m']])
})

test.each([
  ['Type=None', [], ''],
  ['Type=2', ['socks5://proxy.test:8080'], 'socks5h://proxy.test:8080'],
  ['Type=HTTP_PW\nProxy\\Username=a@b\nProxy\\Password=c', [null], 'http://a%40b:c@proxy.test:8080'],
  ['Type=SOCKS5\nProxy\\OnlyForTorrents=true', ['socks5://proxy.test:8080'], ''],
  ['Type=HTTP\nProxy\\Profiles\\BitTorrent=false\nProxy\\Profiles\\RSS=true', [], 'http://proxy.test:8080'],
  ['Type=SOCKS4', [null], null],
])('the proxy %j', (lines, forTorrents, proxy) => {
  const conf = new QtSettings(`[Network]\nProxy\\IP=proxy.test\nProxy\\${lines}`)
  expect([restrictionsOf(conf).map(({ value }) => value), feedProxyOf(conf)]).toEqual([forTorrents, proxy])
})

test('a cookie goes only where qBittorrent sent it', () => {
  const cookieFor = cookieJarOf(
    new QtSettings(`[Network]
      Cookies="a=1; domain=.fen.test; path=/", "b=2; secure; domain=fen.test", "c=3; expires=Mon, 01-Jan-2001 00:00:00 GMT; domain=fen.test"`),
  )
  const urls = ['https://fen.test/rss', 'http://fen.test/rss', 'https://www.fen.test/', 'https://oldfen.test/']
  expect(urls.map(cookieFor)).toEqual(['a=1; b=2', 'a=1', 'a=1', ''])
})
