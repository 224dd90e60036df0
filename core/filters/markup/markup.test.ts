import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fakeMagnet } from '../../../e2e/support/feed-xml'
import { readFilter, writeFilter } from '../../../shared/model/pipe-filter'
import { readEntry, writeEntry } from './atom-entry'
import { BUILT_INS } from './built-ins'
import { fillTemplate } from './template'
import { templateValues } from './template-values'

const source = { name: 'Birds', url: 'https://example.org/feed', options: { face: 'kite.png' } }
const torrent = { url: 'https://example.org/1.torrent?a=1&b=2', infoHash: '720a'.repeat(10) }
const item = (html, title = 'Red kite') => ({
  guid: 'g1',
  title,
  link: 'https://example.org/page',
  published: 1e12,
  categories: ['Raptors'],
  torrent,
  size: 4096,
  seeders: 0,
  body: { html, author: 'Warden', magnet: fakeMagnet(1) },
})
function run(written, html, input = writeEntry(item(html), source)) {
  const { program, parameters } = readFilter(written)
  return BUILT_INS[program](input, parameters)
}

test('an entry reads back as it was written', () => {
  expect(readEntry(writeEntry(item('<p>a &amp; b</p>'), source))).toEqual(item('<p>a &amp; b</p>'))
  expect(writeEntry(item('plain'), source)).toMatch(/<summary>plain<.*2001-09-09T01:46:40Z.*<planet:face>kite.png</)
})

test('any markup makes a well-formed entry that holds no script', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 6 }),
    fc.constantFrom(
      '<p>',
      '</p>',
      '<br>',
      '</br>',
      '<a href="javascript:x" onclick=y>',
      '<script>',
      '</script>',
      '&nbsp;',
      '&#1;',
      '&#xd800;',
      ']]>',
      '<svg>',
      '<o:p/>',
      '<!--',
      '<table><td>',
    ),
  )
  fc.assert(
    fc.property(fc.array(piece), fc.string({ unit: 'binary' }), (pieces, title) => {
      const read = readEntry(writeEntry(item(pieces.join(''), title), source))
      expect(read.torrent).toEqual(torrent)
      expect(read.body.html).not.toMatch(/<script|<a[^<>]*(javascript|onclick)/)
    }),
    { seed: 7, numRuns: 300 },
  )
})

test('any parameters survive being written URI style', () => {
  const text = fc.string({ minLength: 1 })
  fc.assert(
    fc.property(fc.dictionary(fc.stringMatching(/^[a-z]+$/), text), (parameters) => {
      const filter = { program: 'f.py', parameters: { ...parameters }, tee: 'out' }
      expect(readFilter(writeFilter(filter))).toEqual(filter)
    }),
    { seed: 7 },
  )
})

test.each([
  ['regexp_sifter.py?require=Raptors&require=Warden&require=nest+of+twigs', true],
  ['regexp_sifter.py?require=kite&require=crow', false],
  ['regexp_sifter.py?exclude=KITE&exclude=720&exclude=example&exclude=Birds', true],
  ['regexp_sifter.py?exclude=(?i)KITE', false],
  ['regexp_sifter.py?require=^Red', true],
  ["xpath_sifter.py?require=//atom:category[@term='Raptors']&require=//xhtml:img", true],
  ['xpath_sifter.py?require=count(//atom:category)=2', false],
  ["xpath_sifter.py?exclude=contains(/atom:entry/atom:title,'kite')", false],
  ['xpath_sifter.py?exclude=//torrent:seeds[.=0]', false],
])('%s keeps the entry: %s', (written, isKept) => {
  expect(run(written, 'nest <b>of</b>\n<img alt="twigs">') !== '').toBe(isKept)
})

test.each(['regexp_sifter.py?require=(', 'xpath_sifter.py?exclude=//[', 'excerpt.py?width=wide'])(
  '%s fails, and drops nothing',
  (written) => {
    expect(() => run(written, 'text')).toThrow(/does not read|whole number/)
  },
)

test.each([
  ['excerpt.py?width=12', '<p>one <b>two three four</b></p><p>five</p>', { summary: '<p>one <b>two …</b></p>' }],
  ['excerpt.py?width=3&target=atom:summary', '鳶が空を飛ぶ', { html: '鳶が空 …' }],
  [
    'excerpt.py?omit=img+p',
    '<p><img src="a.png"><a href="b"><img alt="B"></a></p>',
    { summary: '<a href="a.png">&lt;img&gt;</a><a href="b">B</a>' },
  ],
  ['minhead.py', '<h1 id="a">a</h1><h5>b</h5>', { html: '<h3 id="a">a</h3><h6>b</h6>' }],
  [
    'coral_cdn_filter.py',
    '<img src="http://example.org:81/a">',
    { html: '<img src="http://example.org.81.nyud.net:8080/a">' },
  ],
  [
    'coral_cdn_filter.py?rewrite=https://example.net/{host}{path}',
    '<img src="https://example.org/a">',
    { html: '<img src="https://example.net/example.org/a">' },
  ],
  [
    'stripAd/feedburner.sed',
    '<p>a</p><p><a href="http://feeds.feedburner.com/~a/x"><img src="y"></a></p>',
    { html: '<p>a</p>' },
  ],
  [
    'stripAd/google_ad_map.sed',
    '<p>a</p><p><map name="google_ad_map_1"><area></map><img usemap="#google_ad_map_1"></p>',
    { html: '<p>a</p>' },
  ],
  ['stripAd/yahoo.sed', '<p>a<a href="http://ypn-rss.overture.com/rss/1">b</a></p>', { html: '<p>a</p>' }],
  ['xhtml2html.plugin', 'a<br/>b', { html: 'a<br>b' }],
])('%s rewrites %s', (written, html, body) => {
  expect(readEntry(run(written, html)).body).toMatchObject(body)
})

test('xhtml2html writes a page as HTML', () => {
  const page = '<html xmlns="http://www.w3.org/1999/xhtml"><script src="a.js"/><p>&copy;<br/></p></html>'
  expect(run('xhtml2html.plugin', '', page)).toBe(
    '<!DOCTYPE html>\n<html><script src="a.js"></script><p>©<br></p></html>\n',
  )
})

test('a template has variables, conditions and loops, and a feed’s text stays text', () => {
  const template = `<TMPL_LOOP Items>\n<TMPL_VAR __PASS__> <TMPL_VAR NAME="title"> <!-- TMPL_VAR title_plain ESCAPE="URL" -->### note
<TMPL_IF missing>no<TMPL_ELSE><TMPL_VAR channel_name></TMPL_IF><TMPL_UNLESS __LAST__>,</TMPL_UNLESS> <TMPL_VAR word></TMPL_LOOP>`
  const values = templateValues(writeEntry(item('', 'a <TMPL_VAR word>'), source), { word: '&' })
  expect(fillTemplate(template, values)).toBe('1 a &lt;TMPL_VAR word&gt; a+%3CTMPL_VAR+word%3E\nBirds &amp;')
  expect(() => fillTemplate('\n<TMPL_IF a>', {})).toThrow('line 2: <TMPL_IF> is never closed')
})
