import { createHash } from 'node:crypto'
import { sep } from 'node:path'
import bencode from 'bencode'
import fc from 'fast-check'
import parseTorrent from 'parse-torrent'
import { expect, test } from 'vitest'
import { bytes, makeTorrent } from '../../../e2e/support/torrent'
import { WeirError } from '../../../shared/util/errors'
import { readMetainfo } from './metainfo'
import { buildTorrent } from './torrent-file'

const ONE_PIECE = { 'piece length': 16_384, pieces: Buffer.alloc(20, 1) }
const sha1 = (data) => createHash('sha1').update(data).digest('hex')
const read = (fields, options = {}) => readMetainfo({ torrent: bencode.encode(fields), ...options })
const dictionary = (entries) =>
  Buffer.concat([
    Buffer.from('d'),
    ...entries.flat().map((one) => one.encoded ?? bencode.encode(one)),
    Buffer.from('e'),
  ])

test('the info-hash is that of the bytes as written, whatever the order of their keys', () => {
  const tree = {
    encoded: dictionary([
      ['（b）.bin', { '': { length: 1 } }],
      ['😀 a.bin', { '': { length: 4 } }],
    ]),
  }
  const entries = [...Object.entries({ name: 'film', length: 5, ...ONE_PIECE }), ['file tree', tree]]
  fc.assert(
    fc.property(fc.shuffledSubarray(entries, { minLength: entries.length }), (shuffled) => {
      const info = dictionary(shuffled)
      const torrent = dictionary([
        ['comment', '4:infod'],
        ['info', { encoded: info }],
        ['announce', 'http://a/'],
      ])
      expect(readMetainfo({ torrent }).infoHash).toBe(sha1(info))
      const rebuilt = readMetainfo({ torrent: buildTorrent(info, [['http://a/'], ['udp://b:1']], ['http://c/']) })
      expect(rebuilt).toMatchObject({
        infoHash: sha1(info),
        tiers: [['http://a/'], ['udp://b:1']],
        webSeeds: ['http://c/'],
      })
    }),
    { seed: 13, numRuns: 40 },
  )
})

test('a well-formed torrent reads as parse-torrent reads it', async () => {
  const { torrent } = makeTorrent(
    'Pack',
    { 'é.bin': bytes(70_000), 'sub/b.bin': bytes(9) },
    { private: true, tracker: 'http://a/' },
  )
  const { infoHash, files, announce } = await parseTorrent(torrent)
  expect(readMetainfo({ torrent })).toMatchObject({
    infoHash,
    isPrivate: true,
    tiers: [announce],
    files: files.map(({ path, offset, length }) => ({ path: path.replaceAll(sep, '/'), offset, size: length })),
  })
})

test.each([
  ['GBK', 'c9cfbcaf2e6d6b76', '上集.mkv'],
  ['Shift_JIS', '93fa967b2e6d6b76', '日本.mkv'],
  ['windows-1251', 'e4e02e6d6b76', 'да.mkv'],
  ['GBK', Buffer.from('上集.mkv').toString('hex'), '上集.mkv'],
])('with the encoding %s, the name %s is %s', (encoding, hex, name) => {
  const written = Buffer.from(hex, 'hex')
  expect(read({ encoding, info: { name: written, length: 1, ...ONE_PIECE } }).name).toBe(name)
  const files = [{ length: 1, path: [written] }]
  expect(read({ encoding, info: { name: 'Pack', files, ...ONE_PIECE } }).files[0].path).toBe(`Pack/${name}`)
})

test.each([
  [{ announce: 'http://a/' }, [['http://a/']]],
  [{ announce: 'http://a/', 'announce-list': [['http://b/', ' http://c/\n'], [], ['']] }, [['http://b/', 'http://c/']]],
  [{ announce: 'http://a/', 'announce-list': [[]] }, [['http://a/']]],
  [{ 'announce-list': ['http://a/', 'udp://b:1'] }, [['http://a/'], ['udp://b:1']]],
  [{ announce: 7, 'announce-list': 'none' }, []],
])('the trackers of %j are %j', (fields, tiers) =>
  expect(read({ ...fields, info: { name: 'film', length: 1, ...ONE_PIECE } }).tiers).toEqual(tiers),
)

test('a file that only has a padding name is padding if it pads, and stays a file for a transfer of format 1', () => {
  const listOf = (size, options) => {
    const files = [
      { length: 16_000, path: ['a'] },
      { length: size, path: ['.pad', 'x'] },
    ]
    return read({ info: { name: 'Pack', files, ...ONE_PIECE } }, options).files.map(({ path }) => path)
  }
  expect(listOf(384)).toEqual(['Pack/a'])
  expect(listOf(100)).toEqual(['Pack/a', 'Pack/.pad/x'])
  expect(listOf(384, { listsNamedPadding: true })).toEqual(['Pack/a', 'Pack/.pad/x'])
})

test.each(['', 'd', 'de', 'd4:infod-1:ae', 'd4:info99:x', 'd4:infoi5', `d4:info${'l'.repeat(100_000)}`])(
  'damaged file %# is refused',
  (text) => expect(() => readMetainfo({ torrent: Buffer.from(text) })).toThrow(WeirError),
)
