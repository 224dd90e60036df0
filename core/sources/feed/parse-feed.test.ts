import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { rss } from '../../../e2e/support/feed-xml'
import { shownCategories } from '../../../shared/model/torznab-categories'
import { WeirError } from '../../../shared/util/errors'
import { htmlToText } from '../../platform/markup/html-text'
import { parseFeed } from './parse-feed'

const HASH = '0123456789abcdef0123456789abcdef01234567'
const MAGNET = `magnet:?xt=urn:btih:${HASH}&dn=Moss`
const ESCAPED_MAGNET = MAGNET.replace('&', '&amp;')

const parse = (document, contentType?) =>
  parseFeed({ bytes: Buffer.from(document), contentType, url: 'https://site.test/feeds/tv.xml' })
const channel = (items) => `<rss version="2.0"><channel><title>T</title>${items}</channel></rss>`
const item = (inner) => parse(channel(`<item><title>Moss Garden</title>${inner}</item>`)).items[0]
const titles = (document) => parse(document).items.map(({ title }) => title)

describe('formats', () => {
  const expected = {
    title: 'Tides',
    items: [{ title: 'Ebb & flow', link: 'https://site.test/ebb', published: Date.UTC(2030, 2, 4, 9) }],
  }
  test.each(
    Object.entries({
      'RSS 0.91': `<!DOCTYPE rss PUBLIC "-//Netscape" "http://site.test/x.dtd"><rss version="0.91"><channel><image><title>Logo</title></image><title>Tides</title><item><title>Ebb &amp; flow</title><link>/ebb</link><pubDate>4 Mar 2030 10:00 +0100</pubDate></item></channel></rss>`,
      'RSS 1.0': `<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:d="http://purl.org/dc/elements/1.1/"><channel><title>Tides</title><items><r:Seq/></items></channel><item r:about="x"><d:title>Ebb &amp; flow</d:title><link>../ebb</link><d:date>2030-03-04T09:00:00Z</d:date></item></r:RDF>`,
      'Atom 0.3': `<feed version="0.3"><title mode="base64">VGlkZXM=</title><entry><title type="text/html" mode="escaped">Ebb &amp;amp; &lt;i>flow&lt;/i></title><link rel="alternate" href="/ebb"/><issued>2030-03-04T04:00:00-05:00</issued></entry></feed>`,
      'Atom 1.0 under a prefix': `<a:feed xmlns:a="http://www.w3.org/2005/Atom" xml:base="https://site.test/"><a:title>Tides</a:title><a:entry><a:source><a:title>Other</a:title></a:source><a:title type="xhtml"><div>Ebb &amp; <b>flow</b></div></a:title><a:link rel="self" href="/self"/><a:link href="ebb"/><a:updated>2031-01-01T00:00:00Z</a:updated><a:published>2030-03-04T09:00:00Z</a:published></a:entry></a:feed>`,
      'JSON Feed': JSON.stringify({
        title: 'Tides',
        items: [{ id: 7, title: 'Ebb & flow', url: '/ebb', date_published: '2030-03-04T09:00:00Z', tags: 3 }],
      }),
    }),
  )('%s', (_, document) => expect(parse(document)).toMatchObject(expected))
})

describe('the torrent', () => {
  const file = 'https://site.test/get?id=4'
  test.each([
    [
      'an enclosure of the torrent type',
      `<link>/t/4</link><enclosure url="${file}" type="application/x-bittorrent"/>`,
      file,
    ],
    ['an enclosure of no stated type', `<link>/t/4</link><enclosure url="/get?id=4"/>`, file],
    ['an octet-stream', `<link>/t/4</link><enclosure url="${file}" type="application/octet-stream"/>`, file],
    [
      'the enclosure after a picture',
      `<enclosure url="/c.jpg" type="image/jpeg"/><enclosure url="${file}" type="application/x-bittorrent"/>`,
      file,
    ],
    ['a link that is the download', '<link>/get?id=4</link>', file],
    ['a file over a magnet', `<link>/get?id=4</link><description>${ESCAPED_MAGNET}</description>`, file],
    ['an Atom enclosure', `<atom:link rel="enclosure" href="/get?id=4"/>`, file],
    ['a magnet link with a bare ampersand', `<link>${MAGNET}</link>`, MAGNET],
    ['a magnet guid', `<guid>${ESCAPED_MAGNET}</guid>`, MAGNET],
    ['a magnet in the text', `<description><![CDATA[<a href="${ESCAPED_MAGNET}">get</a>]]></description>`, MAGNET],
    ['a magnetURI', `<torrent:magnetURI><![CDATA[${ESCAPED_MAGNET}]]></torrent:magnetURI>`, MAGNET],
    ['a Torznab magnet', `<x:attr name="magneturl" value="${ESCAPED_MAGNET}"/>`, MAGNET],
    [
      'a hash alone',
      `<link>/view/4</link><n:info_hash>${HASH.toUpperCase()}</n:info_hash>`,
      `magnet:?xt=urn:btih:${HASH}&dn=Moss%20Garden`,
    ],
    ['an opaque link with seeders', '<link>/x/9f2</link><seeders>3</seeders>', 'https://site.test/x/9f2'],
  ])('is %s', (_, inner, url) => expect(item(inner).torrent?.url).toBe(url))

  test.each([
    ['a blog post', '<link>/2030/03/moss-in-march</link>'],
    ['a podcast', '<link>/e/4</link><enclosure url="/4.mp3" type="audio/mpeg" length="9000000"/>'],
    ['untyped audio', '<enclosure url="/4.mp3" type="application/octet-stream"/>'],
    [
      'a hash that is none',
      '<infoHash>soon</infoHash><media:hash>0123456789abcdef0123456789abcdef01234567</media:hash>',
    ],
    ['a script', '<link>javascript:alert(1)</link><enclosure url="file:///etc/x.torrent"/>'],
  ])('is not in %s', (_, inner) => {
    expect(item(inner).torrent).toBeNull()
    expect(item(inner).linkMayBeTorrent).toBeUndefined()
  })

  test('may be behind an opaque link', () =>
    expect(item('<link>/x/9f2</link>')).toMatchObject({ torrent: null, linkMayBeTorrent: true }))

  test.each([
    ['<torrent xmlns="x"><contentLength>123</contentLength><seeds>0</seeds></torrent>', 123, 0],
    [
      '<t:attr name="size" value="9000"/><t:attr name="seeders" value="12"/><t:attr name="peers" value="40"/>',
      9000,
      12,
    ],
    ['<size>1,5 GiB</size><seeders>n/a</seeders>', 1.5 * 2 ** 30, null],
    [
      '<description>Rate: 3 MB/s. &lt;b>Size&lt;/b>: 700&amp;nbsp;Megabytes, 1,204 seeders</description>',
      700 * 2 ** 20,
      1204,
    ],
    ['<enclosure url="/a.torrent" length="24000"/>', null, null],
    ['<enclosure url="/a.torrent" length="240000000"/>', 240_000_000, null],
  ])('has the size and seeders of %s', (inner, size, seeders) => {
    expect(item(`<link>${MAGNET}</link>${inner}`)).toMatchObject({ size, seeders, torrent: { infoHash: HASH } })
  })

  test.each([
    [
      'a release with a details page',
      'Moss.S01E02.720p-GRP',
      '<description>Size: 2 KB, Seeds: 4</description>',
      2048,
      4,
    ],
    ['anything that states them', 'Moss', '<size>2048</size><seeders>0</seeders>', 2048, 0],
    ['a post that mentions a size', 'My new phone', '<description>It has 16 GB.</description>', null, null],
  ])('need not be known for the size and seeders of %s', (_, title, inner, size, seeders) => {
    const link = 'https://site.test/posts/some-page'
    const [read] = parse(channel(`<item><title>${title}</title><link>${link}</link>${inner}</item>`)).items
    expect(read).toMatchObject({ torrent: null, size, seeders })
  })

  test.each([
    ['<t:attr name="downloadvolumefactor" value="0"/><type>private</type>', true, true],
    ['<t:attr name="downloadvolumefactor" value="0,5"/><type>semi-private</type>', false, true],
    ['<t:attr name="downloadvolumefactor" value="0.0"/><type>public</type>', true, false],
    [
      '<prowlarrindexer type="semiPrivate">A</prowlarrindexer><t:attr name="tag" value="internal"/><t:attr name="tag" value="freeleech"/>',
      true,
      true,
    ],
    ['<type>private</type>', undefined, undefined],
  ])('is freeleech and private as %s says', (inner, freeleech, isPrivate) => {
    const read = item(`<link>${MAGNET}</link>${inner}`)
    expect([read.freeleech, read.isPrivate]).toEqual([freeleech, isPrivate])
  })

  test('has names for an indexer’s categories, and for nobody else’s numbers', () => {
    const { categories } = item(
      '<category>5040</category><t:attr name="category" value="5000"/><t:attr name="category" value="100041"/>',
    )
    expect(categories).toEqual(['TV/HD', 'TV', '5040', '5000', '100041'])
    expect(shownCategories(categories)).toEqual(['TV/HD'])
    expect(shownCategories(item('<category>2030</category>').categories)).toEqual(['2030'])
  })

  test('keeps an all-digit hash and a numeric title as text', () => {
    const digits = '1'.repeat(40)
    expect(parse(channel(`<item><title>007</title><hash>${digits}</hash></item>`)).items).toMatchObject([
      { title: '007', torrent: { infoHash: digits } },
    ])
  })
})

describe('ill-formed XML', () => {
  const around = (middle) =>
    channel(
      `<item><title>One</title></item>${middle}<item><title>Three</title><description><![CDATA[x]]></description></item>`,
    )
  test.each([
    ['a bare ampersand', '<item><title>Salt & Rope</title></item>', 'Salt & Rope'],
    ['an HTML entity', '<item><title>Caf&eacute;&nbsp;&#x32;</title></item>', 'Café 2'],
    ['a control character', '<item><title>Two\x16</title></item>', 'Two'],
    ['a stray <', '<item><title>1 < 2 <3</title></item>', '1 < 2 <3'],
    [
      'an unclosed tag in a field',
      '<item><description>a<br><b>b<div x=">"></description><title>Two</title></item>',
      'Two',
    ],
    ['an unclosed field', '<item><title>Two<link>/two</link></item>', 'Two'],
    ['HTML in an unclosed field', '<item><title>Two</title><description>a<br>b</p><li></item>', 'Two'],
    ['an unclosed item', '<item><title>Two</title>', 'Two'],
    ['an unclosed CDATA section', '<item><title>Two</title><description><![CDATA[x</description></item>', 'Two'],
    ['an unbalanced quote', '<item><title>Two</title><enclosure url="/a type="b"/></item>', 'Two'],
    [
      'an item in a comment or CDATA',
      '<!-- <item> --><item><title>Two</title><description><![CDATA[</item><item>]]></description></item>',
      'Two',
    ],
    [
      'names that mean something to JavaScript',
      '<item><__proto__ constructor="1">x</__proto__><toString/><title>Two</title></item>',
      'Two',
    ],
  ])('%s loses no item', (_, middle, title) => expect(titles(around(middle))).toEqual(['One', title, 'Three']))

  test('text before the declaration hides neither the feed nor its encoding', () => {
    const head = Buffer.from(
      '\n<b>Warning</b>: slow query\n<?xml version="1.0" encoding="ISO-8859-2"?><rss><channel><title>',
    )
    expect(
      parse(Buffer.concat([head, Buffer.from([0xa3, 0xb1, 0x6b, 0x61]), Buffer.from('</title></channel></rss>')]))
        .title,
    ).toBe('Łąka')
  })

  test('entities are never expanded or fetched', () => {
    const doctype = '<!DOCTYPE rss [<!ENTITY a "boom"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "file:///etc/hostname">]>'
    expect(titles(doctype + channel('<item><title>&b;&c;</title></item>'))).toEqual(['&b;&c;'])
  })
})

test.each([
  ['windows-1251', [0xd2, 0xe8, 0xf5, 0xe0, 0xff], 'Тихая'],
  ['GBK', [0xcc, 0xa6, 0xd4, 0xb0], '苔园'],
  ['windows-1252', [0x93, 0x80, 0x94], '“€”'],
])('%s is read, whether the document or the server names it', (encoding, bytes, title) => {
  const body = Buffer.concat([
    Buffer.from('<rss><channel><title>'),
    Buffer.from(bytes),
    Buffer.from('</title></channel></rss>'),
  ])
  expect(parse(Buffer.concat([Buffer.from(`<?xml version="1.0" encoding="${encoding}"?>`), body])).title).toBe(title)
  expect(parse(body, `text/xml; charset=${encoding}`).title).toBe(title)
})

test.each([
  [channel('<item><title>One</title></item>').slice(0, -20), /cut off/],
  ['{"items": [{"id"', /cut off/],
  ['<html><form><input type="password"></form></html>', /login page/],
  ['<!DOCTYPE html><title>Just a moment...</title>', /bot check/],
  ['<html><body>Hello</body></html>', /web page, not a feed/],
  ['<?xml version="1.0"?><error code="100" description="Invalid API Key"/>', /error 100: Invalid API Key/],
  ['  ', /empty/],
  [channel(`<item>${'<a>'.repeat(2000)}</item>`), /nested more than/],
])('what is not a feed is named: %#', (document, message) => expect(() => parse(document)).toThrow(message))

test('a description becomes plain text', () => {
  expect(htmlToText('<style>p{}</style><p>One <b>two</b>\n three</p><ul><li>a &amp; b<li>[b]c[/b]</ul>1 < 2')).toBe(
    'One two three\n\n• a & b\n• c\n\n1 < 2',
  )
})

test('any title and guid come back as they were written', () => {
  const text = fc
    .string({ unit: 'grapheme', minLength: 1 })
    .map((value) => value.replace(/[\s\p{Cc}&\ufffe\uffff]+/gu, ' ').trim() || 'x')
  fc.assert(
    fc.property(fc.array(fc.record({ title: text, guid: text })), (items) => {
      expect(parse(rss('T', items)).items.map(({ title, guid }) => ({ title, guid }))).toEqual(
        items.map((one) => ({ ...one })),
      )
    }),
    { seed: 4 },
  )
})

test('any damage to one item leaves its neighbours, and any other gives a result or a sentence', () => {
  const junk = fc
    .array(
      fc.constantFrom(
        '<',
        '>',
        '&',
        '"',
        "'",
        '<a',
        '<b>',
        '</b>',
        '<b><title></b>',
        '<parent>',
        '</parent>',
        '<title>',
        '</title>',
        '<![CDATA[',
        ']]>',
        '<?',
        '/>',
        ' x=',
        '\0',
        'é',
      ),
    )
    .map((parts) => parts.join(''))
  fc.assert(
    fc.property(junk, fc.nat(), (noise, cut) => {
      const document = channel(`<item><title>One</title></item><item>${noise}</item><item><title>Three</title></item>`)
      expect(titles(document)).toEqual(['One', expect.any(String), 'Three'])
      try {
        parse(document.slice(0, cut % document.length) + noise)
      } catch (error) {
        expect(error).toBeInstanceOf(WeirError)
      }
    }),
    { seed: 4, numRuns: 1000 },
  )
})
