import { createHash } from 'node:crypto'
import { type FeedItem, fakeMagnet } from '../../e2e/support/feed-xml'
import { HOUR, MIB } from '../../shared/util/units'

const SMALL = {
  feeds: 5,
  articles: 50,
  rules: 5,
  followed: 2,
  shows: 10,
  takes: 100,
  libraryFiles: 200,
  indexers: 2,
  results: 25,
  paragraphs: 10,
  pageRows: 20,
  piped: 5,
  imported: 10,
}
export type Size = typeof SMALL

const LARGE: Size = {
  feeds: 200,
  articles: 500,
  rules: 200,
  followed: 20,
  shows: 500,
  takes: 10_000,
  libraryFiles: 20_000,
  indexers: 10,
  results: 500,
  paragraphs: 2000,
  pageRows: 500,
  piped: 200,
  imported: 1000,
}
export const SIZES = { small: SMALL, large: LARGE }

const SYLLABLES = 'bel cor dun fal gim hav jor kel lum mar nor pel quo ras sil tor ul ven wix yar'.split(' ')
const QUALITIES = ['720p.HDTV.x264', '1080p.WEB-DL.DDP5.1.H.264', '1080p.WEBRip.x265', '2160p.WEB.HDR.HEVC']
const NOW = Date.now()

/** Another name for each number below 8,000. */
export function showName(show: number): string {
  const [a, b, c] = [1, 20, 400].map((step) => SYLLABLES[Math.floor(show / step) % SYLLABLES.length])
  return `${a}${b}a ${c}ton`.replace(/\b\w/g, (letter) => letter.toUpperCase())
}

/** Seasons have ten episodes. */
export function episodeTitle(show: number, episode: number): string {
  const [season, number] = [Math.floor(episode / 10), episode % 10].map((one) => String(one + 1).padStart(2, '0'))
  return `${showName(show)} S${season}E${number}`
}

/** Releases of the first `shows` shows, newest first, the same for the same `list` at every run. */
export function releases(list: number, count: number, shows: number, siteUrl: string): FeedItem[] {
  return Array.from({ length: count }, (_, at) => {
    const dice = createHash('sha1').update(`${list}/${at}`).digest()
    const name = episodeTitle(dice.readUInt32BE(0) % shows, dice.readUInt8(4) % 60).replaceAll(' ', '.')
    const title = `${name}.${QUALITIES[dice.readUInt8(5) % QUALITIES.length]}-TEAM${list}`
    return {
      title,
      guid: `${list}-${at}`,
      link: `${siteUrl}story?id=${list}-${at}`,
      date: new Date(NOW - at * HOUR - list * 1000),
      description: `<p>${title} was posted with subtitles.</p><p>${`Checksum ${dice.toString('hex')}. `.repeat(6)}</p>`,
      torrent: `${fakeMagnet(list * 10_000 + at)}&dn=${title}`,
      size: (200 + dice.readUInt16BE(6)) * MIB,
    }
  })
}

export const lines = (count: number, write: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => write(at)).join('\n')

export const STORY_END = 'The ferry came in at last.'

export function storyPage(paragraphs: number): string {
  const text = lines(
    paragraphs,
    (at) => `<p>On day ${at}, ${'the tide rose, and the town waited for news. '.repeat(5)}</p>`,
  )
  return `<!doctype html><title>A story</title><article>${text}<p>${STORY_END}</p></article>`
}

export function listingPage(rows: number): string {
  const row = (at: number): string =>
    `<tr><td><a href="/torrent/${at}">${episodeTitle(at, 0)} 1080p LISTED</a></td>` +
    `<td><a href="${fakeMagnet(-1 - at)}">Magnet</a></td><td>1.${at} GB</td></tr>`
  return `<!doctype html><title>Listing</title><table>${lines(rows, row)}</table>`
}
