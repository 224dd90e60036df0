import fc from 'fast-check'
import { expect, test } from 'vitest'
import { listingSchema } from '../../../../shared/model/page-feed'
import { proposeListings, readListing } from '../extract'

const url = 'http://harbor.test/pub/'

async function read(html, fields?) {
  const document = { bytes: Buffer.from(html), url, contentType: 'text/html; charset=utf-8' }
  const listing = listingSchema.parse({ url, ...(fields ?? { index: (await proposeListings(document))[0]?.index }) })
  const { listed } = await readListing({ document, listing, timeZone: 'UTC' })
  return listed.map(({ item }) => item)
}

const table = (heading, value) =>
  `<table><tr><th>Name<th>${heading}<tr><td><a href="/t/1">Low Tide</a><td class="it">${value}</table>`

test.each([
  ['1.2K', 1200],
  ['1,2 k', 1200],
  ['1 234', 1234],
  ['1&nbsp;234', 1234],
  ['1.234', 1234],
  ['12,345', 12345],
  ['12 (3)', 12],
  ['0', 0],
  ['-', null],
])('%s seeders are %s, however they are found', async (written, seeders) => {
  const pattern = '<a href="{link}">{title}</a><td class="it">{seeders}</table>'
  for (const fields of [{ index: 'tr' }, { index: 'tr', seeders: '.it' }, { index: pattern }])
    expect(await read(table('Seeders', written), fields)).toMatchObject([{ seeders }])
})

test.each([
  ['1,5 Go', 1.5 * 2 ** 30],
  ['700 МБ', 700 * 2 ** 20],
  ['1 023,5 Mo', 1023.5 * 2 ** 20],
  ['1.5K', 1536],
  ['12M', 12 * 2 ** 20],
  ['512', 512],
  ['1.5 GBs', 1.5 * 2 ** 30],
  ['512.00 B', 512],
  ['1,234,567 bytes', 1234567],
  ['3兆字节', 3 * 2 ** 20],
  ['-', null],
])('the size %s is %s bytes, however it is found', async (written, size) => {
  for (const fields of [{ index: 'tr' }, { index: 'tr', size: '.it' }])
    expect(await read(table('Size', written), fields)).toMatchObject([{ size }])
})

test('a date pattern sees the whole cell, and a date selector a date that a tag splits', async () => {
  const html = table('Added', '2031.22.03<br>10:00 o’clock')
  const datePatterns = ['{year}.{day}.{month} {hour}:{minute} o’clock']
  const expected = [{ published: Date.UTC(2031, 2, 22, 10) }]
  expect(await read(html, { index: 'tr', datePatterns })).toMatchObject(expected)
  expect(await read(table('', '22-03-2031<br>10:00'), { index: 'tr', date: '.it' })).toMatchObject(expected)
})

test('a folder lists its folders and files, whatever they are called', async () => {
  const names = ['1.0/', '2031/', 'download/', 'up/', 'a', 'tags.txt', 'user.gz', 'May 2031.txt']
  const line = (name) =>
    `<a href="${encodeURI(name)}">${name}</a>   07-Nov-2023 12:39    ${name.endsWith('/') ? '-' : 12}\n`
  const items = await read(`<pre><a href="../">../</a>\n${names.map(line).join('')}</pre>`)
  expect(items.map(({ title, size, seeders, published }) => [title, size, seeders, published])).toEqual(
    names.map((name) => [name, name.endsWith('/') ? null : 12, null, Date.UTC(2023, 10, 7, 12, 39)]),
  )
})

test('a name that is cut short is completed from its address', async () => {
  const html = '<li><a href="/torrent/7/Amber-Harbor-S01E04-1080p-GRP/">Amber Harbor S01E04 10...</a>'
  expect(await read(html, { index: 'li' })).toMatchObject([{ title: 'Amber Harbor S01E04 1080p GRP' }])
})

test('a blog’s figures are no seeders, sizes or dates', async () => {
  const post = (n) =>
    `<li><a href="/post/${n}">Thoughts on tide ${n}</a> <span class="up">${n}</span> <span>4</span> <span>5 min</span></li>`
  expect(await read(`<ul>${[1, 2, 3].map(post).join('')}</ul>`)).toMatchObject(
    Array(3).fill({ size: null, seeders: null, published: null }),
  )
})

test('columns are found in any order', async () => {
  const columns = {
    Size: (n) => `${n} MB`,
    Seeders: (n) => n,
    Leechers: (n) => n + 7,
    Files: () => 3,
    Added: (n) => `2031-03-0${n}`,
    Name: (n) => `<a href="/t/${n}">Reef ${n}</a>`,
  }
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(Object.entries(columns), { minLength: 6 }), async (order) => {
      const rows = [1, 2, 3].map((n) => `<tr>${order.map(([, write]) => `<td>${write(n)}`).join('')}`)
      expect(
        await read(`<table><tr>${order.map(([name]) => `<td>${name}`).join('')}${rows.join('')}</table>`),
      ).toMatchObject(
        [1, 2, 3].map((n) => ({ title: `Reef ${n}`, size: n * 2 ** 20, seeders: n, published: Date.UTC(2031, 2, n) })),
      )
    }),
    { seed: 2, numRuns: 40 },
  )
})

test('a selector for every link in the cells gives each row’s first torrent, under its own name', async () => {
  const mirrors = (n) =>
    [1, 2, 3].map((m) => `<a href="http://m${m}.test/Low.Tide.${n}.from.a.mirror.torrent"></a>`).join('')
  const row = (n) =>
    `<tr><td><a href="/show/${n}">About the show</a><td><a href="/ep/${n}">Episode ${n}</a><td><a href="/Reef.${n}.torrent"></a>${mirrors(n)}`
  expect(await read(`<table>${[1, 2].map(row).join('')}</table>`, { index: 'td > a' })).toMatchObject(
    [1, 2].map((n) => ({ title: `Reef.${n}`, guid: `http://harbor.test/Reef.${n}.torrent` })),
  )
})

test('a folder’s size may stand one space from its time and its description', async () => {
  const line = (name, size) => `<a href="${name}">${name}</a> 2030-03-12 05:16 ${size} An image that needs 2 GB\n`
  expect(await read(`<pre>${line('reef.iso', '4.5G')}${line('reef.list', '1.5K')}</pre>`)).toMatchObject([
    { size: 4.5 * 2 ** 30 },
    { size: 1536 },
  ])
})

test('a figure with decimals and no known unit is not a number of bytes', async () => {
  expect(await read(table('Size', '1.4'), { index: 'tr' })).toMatchObject([{ size: null }])
})

test('a release whose torrent is not listed yet is an item, and an advert with its figures is none', async () => {
  const row = (link, n, torrent = '') => `<tr><td><a href="${link}">Low Tide part ${n}</a><td>${torrent}<td>${n} GB`
  const listed = [1, 2, 3].map((n) => row(`/ep/${n}`, n, `<a href="/${n}.torrent"></a>`))
  const items = await read(`<table>${row('/go/9', 9)}${row('/ep/4', 4)}${listed.join('')}</table>`)
  expect(items.map(({ title }) => title.at(-1))).toEqual(['4', '1', '2', '3'])
})

test('editions that are grouped under one title each get that title, and their own figures', async () => {
  const edition = (group, n, words) =>
    `<tr><td><a href="/download.php?id=${n}">DL</a> <a href="/work?id=${group}&t=${n}">${words}</a><td>${n} MB<td>${n}`
  const group = (n, name) =>
    `<tr><td><a href="/artist?id=${n}">Vela</a> - <a href="/work?id=${n}">${name}</a> [2019]<div><a href="/tag/folk">folk</a></div><td>99 MB<td>99
    <tr><td colspan="3">Original release${edition(n, n * 10, 'FLAC / Lossless')}${edition(n, n * 10 + 1, 'MP3 / 320')}`
  const items = await read(`<table><tr><th>Name<th>Size<th>Seeders${group(1, 'Low Tide')}${group(2, 'Salt')}</table>`)
  expect(items.map(({ title, seeders }) => [title, seeders])).toEqual([
    ['Vela - Low Tide [2019] FLAC / Lossless', 10],
    ['Vela - Low Tide [2019] MP3 / 320', 11],
    ['Vela - Salt [2019] FLAC / Lossless', 20],
    ['Vela - Salt [2019] MP3 / 320', 21],
  ])
})

test('in a folder that is listed as by ls -l, the size is the last bare figure', async () => {
  const line = (name, size) => `-rw-r--r--    1 1001     1001     ${size} Mar 07  2030 <a href="${name}">${name}</a>\n`
  expect(await read(`<pre>${line('reef.iso', 734003200)}${line('reef.txt', 120)}</pre>`)).toMatchObject([
    { size: 734003200, seeders: null },
    { size: 120, seeders: null },
  ])
})

test('a count of comments inside a title’s link is no part of the title', async () => {
  const html =
    '<li><a href="/t/1">Low Tide <b class="part">2</b></a><li><a href="/t/2">Salt <span class="count">2</span></a>'
  expect(await read(html, { index: 'li' })).toMatchObject([{ title: 'Low Tide 2' }, { title: 'Salt' }])
})
