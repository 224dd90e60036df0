import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { RuleDraft } from '../shared/model/rule'
import { HOUR, MIB, SECOND } from '../shared/util/units'

export const ARTICLES_PER_FEED = 500

const FIRST_WORDS = `Amber Ashen Brass Broken Cedar Cobalt Copper Crimson Distant Dusty Eastern Faded Frozen Gentle
  Gilded Granite Hidden Hollow Ivory Jagged Kindred Lunar Marble Misty Narrow Northern Olive Paper Quiet Restless
  Rusty Scarlet Silent Sunken Tidal Umber Velvet Wicked Winter Woven`.split(/\s+/)
const SECOND_WORDS = `Anchor Archive Avenue Beacon Bridge Canyon Carnival Circuit Compass County Crossing Delta
  District Engine Estuary Ferry Foundry Frontier Garden Glacier Harbor Horizon Island Junction Kingdom Lagoon Lantern
  Ledger Market Meadow Meridian Orchard Outpost Parish Pilgrim Prairie Quarry Railway Reef Signal Station Summit
  Temple Terrace Thicket Tower Valley Voyage Wharf Workshop`.split(/\s+/)
const RESOLUTIONS = ['720p', '1080p', '2160p']
const SOURCES = ['WEB', 'WEB-DL', 'WEBRip', 'HDTV', 'BluRay']
const CODECS = ['x264', 'x265', 'H.264', 'AV1']
const GROUPS = ['GRP', 'OTTER', 'NiMBUS', 'KELP', 'FLiNT', 'MOSS', 'HERON']
/** 200 feeds hold about five articles of each. */
const SHOWS = 20_000
const NEWEST = Date.UTC(2026, 0, 15, 12)

const pad = (number: number, width = 2): string => String(number).padStart(width, '0')
const pick = (list: string[], number: number): string => list[number % list.length] ?? ''

function showWords(show: number): string[] {
  const pair = Math.floor(show / FIRST_WORDS.length)
  return [pick(FIRST_WORDS, show), pick(SECOND_WORDS, pair), String(301 + Math.floor(pair / SECOND_WORDS.length))]
}

function itemXml(feed: number, item: number): string {
  const dice = createHash('sha1').update(`weir/${feed}/${item}`).digest()
  const die = (index: number): number => dice.readUInt8(index)
  const words = showWords(dice.readUInt32BE(0) % SHOWS)
  const [season, episode] = [1 + (die(4) % 5), 1 + (die(5) % 24)]
  const video = [pick(RESOLUTIONS, die(6)), pick(SOURCES, die(7)), pick(CODECS, die(8))]
  const number = die(9) < 16 ? `${season}x${pad(episode)}` : `S${pad(season)}E${pad(episode)}`
  const fix = die(10) < 8 ? [pick(['REPACK', 'PROPER'], die(10))] : []
  const title = `${[...words, number, ...fix, ...video].join('.')}-${pick(GROUPS, die(11))}`
  const [hash, mebibytes, guid] = [dice.toString('hex'), 200 + (dice.readUInt16BE(12) % 4000), `weir-${feed}-${item}`]
  const description =
    `<p><strong>${words.join(' ')}</strong>, season ${season}, episode ${episode}. An old promise comes due ` +
    `and the crew must decide who stays behind.</p><ul><li>Size: ${mebibytes} MiB</li>` +
    `<li>Video: ${video.join(' ')}</li><li>Audio: English AAC 5.1</li>` +
    `<li>Subtitles: English, Spanish</li><li>Seeders: ${die(14)}, leechers: ${die(15)}</li></ul>` +
    `<p>Info hash: <code>${hash}</code></p>`
  return `<item>
<title>${title}</title>
<link>http://127.0.0.1/view/${guid}</link>
<guid isPermaLink="false">${guid}</guid>
<pubDate>${new Date(NEWEST - item * HOUR - feed * SECOND).toUTCString()}</pubDate>
<description><![CDATA[${description}]]></description>
<enclosure url="magnet:?xt=urn:btih:${hash}&amp;dn=${title}" length="${mebibytes * MIB}" type="application/x-bittorrent"/>
</item>`
}

function feedXml(feed: number, newer: number): Buffer {
  const items = Array.from({ length: ARTICLES_PER_FEED }, (_, item) => itemXml(feed, item - newer))
  return Buffer.from(`<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel>
<title>Feed ${pad(feed, 3)}</title>
<link>http://127.0.0.1/</link>
<description>Invented releases</description>
<lastBuildDate>${new Date(NEWEST + newer * HOUR).toUTCString()}</lastBuildDate>
${items.join('\n')}
</channel></rss>
`)
}

export interface Workload {
  urls: string[]
  /** How many answers of 304 it has given. */
  notModified(): number
  /** Puts this many new articles at the top of each feed, in place of its oldest. */
  advance(by: number): void
  /** Back to the first articles, for the next client. */
  rewind(): void
  /** Off, it sends no ETag and answers every request in full. */
  sendValidators(isOn: boolean): void
  close(): Promise<void>
}

/** Invented feeds, the same at every run, rendered beforehand and served uncompressed from one host or from one each. */
export async function serveFeeds(count: number, hosts: 'one' | 'many' = 'one'): Promise<Workload> {
  let [newer, notModified, hasValidators] = [0, 0, true]
  let bodies: Buffer[] = []
  function render(ahead: number): void {
    newer = ahead
    bodies = Array.from({ length: count }, (_, feed) => feedXml(feed, newer))
  }
  render(0)
  const server = createServer(({ url = '', headers }, response) => {
    const body = bodies[Number(/\d+/.exec(url)?.[0])]
    const etag = `"${newer}"`
    const isUnchanged = hasValidators && headers['if-none-match'] === etag
    if (isUnchanged) notModified++
    if (!body || isUnchanged) return response.writeHead(body ? 304 : 404).end()
    const validators = hasValidators && { etag }
    response
      .writeHead(200, { ...validators, 'content-type': 'application/rss+xml', 'content-length': body.length })
      .end(body)
  })
  // The benchmark has a network of its own, where all addresses are loopback.
  await once(server.listen(0, hosts === 'one' ? '127.0.0.1' : '0.0.0.0'), 'listening')
  const { port } = server.address() as AddressInfo
  const hostOf = (feed: number): string =>
    hosts === 'one' ? '127.0.0.1' : `127.1.${Math.floor(feed / 250)}.${1 + (feed % 250)}`
  return {
    urls: bodies.map((_, feed) => `http://${hostOf(feed)}:${port}/feeds/${pad(feed, 3)}.xml`),
    notModified: () => notModified,
    advance: (by) => render(newer + by),
    rewind: () => render(0),
    sendValidators(isOn) {
      hasValidators = isOn
    },
    close: async () => server.close().closeAllConnections(),
  }
}

export type BenchRule = Pick<RuleDraft, 'name' | 'mustContain' | 'mustNotContain' | 'useRegex' | 'episodeFilter'>

/** One show each, by turns in words, wildcards, a regular expression and an episode filter. */
export function makeRules(count: number): BenchRule[] {
  return Array.from({ length: count }, (_, index) => {
    const words = showWords((index * 97) % SHOWS)
    const kinds = [
      { mustContain: `${words.join(' ')} 1080p`, mustNotContain: 'HDTV' },
      { mustContain: `${words.join('?')}*2160p` },
      { mustContain: `^${words.join('[. ]')}[. ]S\\d+E\\d+.*(720|1080)p.*x26[45]`, useRegex: true },
      { mustContain: words.join(' '), episodeFilter: '4x2;5;8-15;20-;' },
    ]
    return {
      name: `Rule ${pad(index, 3)}`,
      mustContain: '',
      mustNotContain: '',
      useRegex: false,
      episodeFilter: '',
      ...kinds[index % kinds.length],
    }
  })
}
