import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import bencode from 'bencode'
import { expect, onTestFinished, test } from 'vitest'
import { startEngine } from '../../../../../e2e/support/engine'
import { listenOnLoopback } from '../../../../../e2e/support/loopback'
import { bytes, makeTorrent } from '../../../../../e2e/support/torrent'
import { until } from '../../../../../e2e/support/until'
import { MIB } from '../../../../../shared/util/units'
import { fileUrl } from './web-seed-ranges'

const PIECE = 64 * 1024
const FILM = bytes(2 * MIB + 99, 'film')
const complete = ({ progress }) => progress === 1

/** `intercept` may answer a request itself, and then returns true. */
async function serve(files, intercept = (..._) => false) {
  const served = { paths: [], bytes: 0 }
  const server = await listenOnLoopback((request, response) => {
    const path = decodeURIComponent(request.url)
    const [from, to] = request.headers.range.match(/\d+/g).map(Number)
    served.paths.push(path)
    if (intercept(response, files[path], served.paths.length)) return
    if (!files[path]) return response.writeHead(404).end()
    served.bytes += to + 1 - from
    response.writeHead(206, { 'content-range': `bytes ${from}-${to}/${files[path].length}` })
    response.end(files[path].subarray(from, to + 1))
  })
  onTestFinished(server.close)
  return Object.assign(served, { origin: server.origin })
}

async function download(torrent, files) {
  const engine = await startEngine()
  const { infoHash } = await engine.add(torrent)
  const transfer = await engine.reaches({ infoHash }, complete)
  for (const [path, content] of Object.entries(files))
    expect((await readFile(engine.saved(path))).equals(content), path).toBe(true)
  return { ...engine, transfer }
}

test.each([
  ['http://host/a/film.mkv', ['other.mkv'], 'http://host/a/film.mkv'],
  ['http://host/a/', ['my film#1?.mkv'], 'http://host/a/my%20film%231%3F.mkv'],
  ['http://host', ['film.mkv'], 'http://host/film.mkv'],
  ['http://host/a', ['Show', 'é 100%.mkv'], 'http://host/a/Show/%C3%A9%20100%25.mkv'],
  ['http://host/a/?key=1', ['Show', 'sub', '1.mkv'], 'http://host/a/Show/sub/1.mkv?key=1'],
  ['http://host/a/', ['..', '..', 'secret'], 'http://host/a/_/_/secret'],
])('the web seed %s has %j at %s', (seed, parts, url) => expect(fileUrl(seed, { parts })).toBe(url))

test('a single file comes from a folder’s address, in few requests and once', async () => {
  const server = await serve({ '/files/film.mkv': FILM })
  await download(makeTorrent('film.mkv', FILM, { fields: { 'url-list': `${server.origin}/files/` } }), {
    'film.mkv': FILM,
  })
  expect(server.bytes).toBe(FILM.length)
  expect(server.paths.length).toBeLessThan(FILM.length / PIECE / 2)
})

test.each([
  ['an attribute', (length) => ({ length, attr: 'p', path: ['.pad', String(length)] })],
  ['an attribute and no path', (length) => ({ length, attr: 'p' })],
  ['its folder alone', (length) => ({ length, path: ['.pad', String(length)] })],
  ['BitComet’s name', (length) => ({ length, path: ['_____padding_file_0_if you see this file, please update____'] })],
])('padding that is marked by %s is neither asked for nor saved', async (_, padding) => {
  const files = { 'Pack/😀 a.bin': bytes(100_000, 'a'), 'Pack/（b）.bin': bytes(200_000, 'b') }
  const [a, b] = Object.values(files)
  const pad = 2 * PIECE - a.length
  const { pieces } = bencode.decode(makeTorrent('Pack', Buffer.concat([a, Buffer.alloc(pad), b])).torrent).info
  const list = [{ length: a.length, path: ['😀 a.bin'] }, padding(pad), { length: b.length, path: ['（b）.bin'] }]
  const server = await serve(Object.fromEntries(Object.entries(files).map(([path, data]) => [`/${path}`, data])))
  const info = { name: 'Pack', 'piece length': PIECE, pieces, files: list }
  const { listing, transfer } = await download(
    { torrent: Buffer.from(bencode.encode({ info, 'url-list': [server.origin] })) },
    files,
  )
  expect(transfer.infoHash).toBe(createHash('sha1').update(bencode.encode(info)).digest('hex'))
  expect(await listing()).toEqual(['Pack', ...Object.keys(files)].sort())
  expect(server.paths.filter((path) => /pad/.test(path))).toEqual([])
})

test('a web seed with one wrong bit is banned, and what it got right is kept', async () => {
  const wrong = Buffer.from(FILM)
  wrong[MIB] ^= 1
  const bad = await serve({ '/film.mkv': wrong })
  const { add, reaches, call } = await startEngine()
  const torrent = makeTorrent('film.mkv', FILM, { fields: { 'url-list': [`${bad.origin}/film.mkv`] } })
  await add(torrent)
  await reaches(torrent, ({ message }) => /^Banned the web seed .*film.mkv for sending damaged data/.test(message))
  expect((await call('transfers.details', torrent)).trackers).toMatchObject([
    { status: expect.stringMatching(/Banned/) },
  ])
  expect(bad.bytes).toBeLessThanOrEqual(FILM.length + PIECE)
})

test('servers that are busy, cut answers short, ignore ranges or stall are worked around', async () => {
  const files = { '/film.mkv': FILM }
  const stalling = await serve(files, (response) => response.writeHead(206).flushHeaders() ?? true)
  const flaky = await serve(files, (response, data, count) => {
    if (count === 1) response.writeHead(503, { 'retry-after': '1' }).end()
    else if (count === 2)
      response.writeHead(200, { 'content-length': data.length }).write(data.subarray(0, 9), () => response.destroy())
    else response.end(data)
    return true
  })
  const urls = [stalling, flaky].map(({ origin }) => `${origin}/film.mkv`)
  const { transfer } = await download(
    makeTorrent('film.mkv', FILM, { fields: { 'url-list': [...urls, '', 'ftp://host/x', 7] } }),
    { 'film.mkv': FILM },
  )
  expect(transfer.message).toBeNull()
})

test('a file that the server lacks does not keep the others from coming, and comes once it is there', async () => {
  const content = { 'a.bin': bytes(4 * PIECE, 'a'), 'b.bin': bytes(4 * PIECE, 'b') }
  const files = { '/Pack/b.bin': content['b.bin'] }
  const server = await serve(files)
  const { add, saved } = await startEngine()
  await add(makeTorrent('Pack', content, { fields: { 'url-list': server.origin } }))
  await until(async () => (await readFile(saved('Pack/b.bin'))).equals(content['b.bin']), 'the file that it has')
  await until(() => server.paths.includes('/Pack/a.bin'), 'the other file to be missed')
  files['/Pack/a.bin'] = content['a.bin']
  await until(async () => (await readFile(saved('Pack/a.bin'))).equals(content['a.bin']), 'the file that came later')
})
