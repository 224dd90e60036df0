import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fakeMagnet } from '../../../e2e/support/feed-xml'
import { listingSchema } from '../../../shared/model/page-feed'
import { findFault, proposeListings, readContent, readListing } from './extract'
import { matchesIn, tighten } from './pattern'

const url = 'http://harbor.test/list/'
const documentOf = (html, contentType?) => ({ bytes: Buffer.from(html), url, contentType })
const job = (html, fields) => ({
  document: documentOf(html),
  listing: listingSchema.parse({ url, ...fields }),
  timeZone: 'UTC',
})
const read = async (html, fields) => (await readListing(job(html, fields))).listed.map(({ item }) => item)
const LINKS = '<li><a href="{link}">{title}</a>'

describe('patterns', () => {
  test('ignore scripts and the space beside tags, and keep the space between words', async () => {
    const html = `<script>'<li><a href="x">Ghost</a>'</script><li>\n <a href="a?x=1&amp;y=2"> Salt &amp; <b>fresh</b> water </a>`
    expect(await read(html, { index: LINKS })).toMatchObject([{ title: 'Salt & fresh water', link: `${url}a?x=1&y=2` }])
  })

  test('find the size, seeders and torrent in the rest of the row, and never in the next', async () => {
    const html = `<ul><li><a href="/t/1">One</a> <i>1.5 GB</i> <i>Seeders: 12</i> <a href="1.torrent">get</a></li>
      <li><a href="/t/2">Two</a></li><li><a href="${fakeMagnet(3)}">Three</a> 700 MB</li></ul>`
    expect(await read(html, { index: LINKS })).toMatchObject([
      { torrent: { url: `${url}1.torrent` }, size: 1.5 * 2 ** 30, seeders: 12 },
      { torrent: null, size: null },
      { size: 700 * 2 ** 20 },
    ])
  })

  test('a content filter narrows the page, and links in the text become absolute', async () => {
    const html = '<p>Advert</p><main><p>See <img src=pic.png> and <a href="../x">this</a></p></main>'
    const content = await readContent(
      job(html, { contentFilter: '<main>{filter}</main>', content: '<p>{description}</p>' }),
    )
    expect(content.html).toBe(`See <img src="${url}pic.png"> and <a href="http://harbor.test/x">this</a>`)
  })

  test('many near misses after the last item are no runaway', async () => {
    const html = `<a href="/1">One</a><time>2030-01-02</time>${'<a href="/n">Near miss</a>'.repeat(1500)}`
    expect(await read(html, { index: '<a href="{link}">{title}</a>{any}<time>{pubdate}</time>' })).toHaveLength(1)
  })

  test('take what a plain lazy expression would', () => {
    const text = (maxLength) => fc.string({ unit: fc.constantFrom(...'ab<> '), minLength: 1, maxLength })
    fc.assert(
      fc.property(text(60), text(2), text(2), text(2), (html, a, b, c) => {
        const got = [...matchesIn(html, `{link}${a}{any}${b}{title}${c}`)].map(({ all }) =>
          tighten(all('title').join()),
        )
        expect(got).toEqual(
          [...tighten(html).matchAll(new RegExp(`.+?${a}.*?${b}(.+?)${c}`, 'gs'))].map(([, title]) => title),
        )
      }),
      { seed: 8 },
    )
  })

  test.each([
    ['gbk', 'b2e8d4b0', '茶园'],
    ['Shift_JIS', '8e4f96d1944c', '三毛猫'],
  ])('read a page in %s', async (charset, hex, title) => {
    const html = Buffer.concat([
      Buffer.from(`<meta charset="${charset}"><li><a href="1">`),
      Buffer.from(hex, 'hex'),
      Buffer.from('</a>'),
    ])
    expect(await read(html, { index: LINKS })).toMatchObject([{ title }])
    expect(await read(html, { index: 'li' })).toMatchObject([{ title }])
  })

  test.each([
    [{ index: '<a href="{link}">' }, 'index', /needs a \{title\}/],
    [{ index: `${LINKS}(` }, 'index', /never closed/],
    [{ index: LINKS, content: '{title}{description}' }, 'content', /no place/],
    [{ index: 'li', link: '//a[' }, 'link', /XPath/],
    [{ index: 'li[' }, 'index', /CSS/],
    [{ index: 'li', datePatterns: ['2006-01-02'] }, 'datePatterns', /none of/],
  ])('%j is refused', async (fields, field, cause) => {
    expect(await findFault(listingSchema.parse({ url, ...fields }))).toEqual({
      field,
      cause: expect.stringMatching(cause),
    })
  })
})

test.each([
  ['{day} {month} {year}', '9 Feb 2031', '2031-02-08T15:00:00'],
  ['{year}{month}{day}', '20310209', '2031-02-08T15:00:00'],
  ['{month} {day}, {year} {hour}:{minute}', 'Posted <b>March 3, 2031</b> 1:05 pm', '2031-03-03T04:05:00'],
  ['{year}年{month}月{day}日', '2031年2月30日', null],
  ['', '2031-02-09 09:00', '2031-02-09T00:00:00'],
  ['', '2031-02-09T09:00Z', '2031-02-09T09:00:00'],
])('the date pattern “%s” reads %s in Tokyo', async (pattern, text, expected) => {
  const fields = { index: `${LINKS}{pubdate}</li>`, datePatterns: [pattern] }
  const { listed } = await readListing({
    ...job(`<li><a href="1">One</a>${text}</li>`, fields),
    timeZone: 'Asia/Tokyo',
  })
  expect(listed[0]?.item.published).toBe(expected && Date.parse(`${expected}Z`))
})

describe('selectors', () => {
  const html = '<div><h2>One</h2><a href="1">more</a></div><div><h2>Two</h2><a href="2">more</a></div>'
  test.each([
    { link: '//a/@href', title: '//h2/text()' },
    { index: 'div', link: '//a/@href', title: 'h2' },
    { index: '//div' },
  ])('%j', async (fields) => {
    expect((await read(html, fields)).map(({ title, link }) => [title, link])).toEqual([
      ['One', `${url}1`],
      ['Two', `${url}2`],
    ])
  })

  test('links and titles that cannot be paired are refused', async () => {
    await expect(read(`<h2>Heading</h2>${html}`, { link: 'a', title: 'h2' })).rejects.toThrow(
      /finds 2 and the title selector 3/,
    )
  })
})

describe('the proposal', () => {
  const titles = ['Amber.Harbor.S01E01.1080p', 'Quiet Reef - 02 [720p]', 'Salt (2031)']
  const each = (row) => titles.map((title, index) => row(title, index + 1)).join('\n')
  const menu = Array.from(
    { length: 30 },
    (_, n) => `<li><a href="/s${n}">A section of the site, number ${n}</a></li>`,
  ).join('')
  const proposed = async (body) => {
    const html = `<nav><ul>${menu}</ul></nav>${body}<div class="footer"><ul>${menu}</ul></div>`
    const [best] = await proposeListings(documentOf(html))
    return read(html, { index: best?.index })
  }
  const GB = 2 ** 30

  test('reads a table with icons, categories and columns', async () => {
    const items =
      await proposed(`<table class="list"><tr><th>Type<th colspan=2><a href="?s=name">Name</a><th>Size<th title="Seeders"><i></i><th>Added</tr>
      ${each(
        (
          title,
          n,
        ) => `<tr class="row${n}"><td><a href="/?c=1">Television, translated into English</a><td><a href="/view/${n}#comments">4</a> <a href="/view/${n}">${title}</a>
        <td><a href="/${n}.torrent"><i></i></a><a href="${fakeMagnet(n)}"><img alt="Magnet"></a><td>${n} GiB<td>${n}0<td>2031-02-0${n} 10:00</tr>`,
      )}</table>`)
    expect(items).toMatchObject(
      titles.map((title, at) => ({
        title,
        link: `http://harbor.test/view/${at + 1}`,
        published: Date.UTC(2031, 1, at + 1, 10),
        torrent: { url: `http://harbor.test/${at + 1}.torrent` },
        size: (at + 1) * GB,
        seeders: (at + 1) * 10,
      })),
    )
  })

  test.each([
    [
      'a list',
      `<ul>${each((title, n) => `<li>${title} <a href="${fakeMagnet(n)}">Download</a> <span>2 GB</span></li>`)}</ul>`,
    ],
    [
      'plain cells',
      `<table>${each((title, n) => `<tr><td>${title}<td>9 February 2031<td>2 GB<td><a href="/download.php?id=${n}"><img src=i.png></a>`)}</table>`,
    ],
    [
      'cards',
      `<div class="grid">${each((title, n) => `<div class="col"><div class="card"><header><h3>${title}</h3></header><p>A long story of the sea, told at leisure. 2 GB</p><footer><a href="${n}.torrent">Download torrent</a></footer></div></div>`)}</div>`,
    ],
    [
      'a folder',
      `<pre><a href="../">Parent Directory</a>\n${each((title) => `<a href="${encodeURIComponent(title)}.torrent">${title.slice(0, 8)}..&gt;</a> 2 GB`)}</pre>`,
    ],
    ['lines', `<p>${each((title, n) => `${title}: <a href="${n}.torrent">torrent</a> 2 GB<br>`)}</p>`],
  ])('prefers the torrents in %s to a longer run of other links', async (_, body) => {
    expect(await proposed(`<ol>${menu}</ol>${body}`)).toMatchObject(
      titles.map((title) => ({ title, torrent: {}, size: 2 * GB })),
    )
  })

  test('finds a blog’s posts', async () => {
    const items = await proposed(
      `<main>${each((title, n) => `<article><h2><a href="/post/${n}">${title}</a></h2><a href="/tag/sea">sea</a><a href="/post/${n}">Read more</a></article>`)}</main>`,
    )
    expect(items).toMatchObject(titles.map((title) => ({ title, torrent: null })))
  })

  test('finds a listing of one torrent', async () => {
    expect(await proposed(`<ul class="files"><li><a href="${fakeMagnet(1)}">Salt</a></li></ul>`)).toMatchObject([
      { title: 'Salt' },
    ])
  })
})
