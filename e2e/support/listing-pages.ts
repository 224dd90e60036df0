import { DAY } from '../../shared/util/units'
import { fakeMagnet } from './feed-xml'

/** When the invented listings are read. */
export const NOW = Date.UTC(2031, 2, 22, 12)

const TITLES = [
  'Amber.Harbor.S01E04.1080p.WEB.H264-GRP',
  '[Moss] Quiet Reef - 02 [720p]',
  'Salt (2029)',
  'Night Ferry 2031.03.02 The Long Crossing 480p',
  'Low Tide',
  'Lantern OS 12.04.10 Desktop amd64',
  'Paper Boats - Collected Songs 1999-2004 FLAC',
]
const SEEDERS = [41, 0, 1234, 7, 310, 2, 18]

/** The facts of each row, and the pieces from which a page spells them. */
export const ROWS = TITLES.map((title, at) => {
  const n = at + 1
  const time = NOW - n * DAY
  return {
    n,
    title,
    slug: title.replace(/\W+/g, '-'),
    gb: `${n}.5`,
    size: (n + 0.5) * 2 ** 30,
    seeders: SEEDERS[at] ?? 0,
    leechers: 50 + n,
    time,
    day: 22 - n,
    iso: `2031-03-${22 - n}`,
    magnet: fakeMagnet(n),
    user: ['harbormaster_of_the_north', 'kelp', 'anonymous uploader 77', 'tern'][at % 4] + (at > 3 ? 'x' : ''),
    category: ['Television, translated into English', 'Films in high definition'][at % 2],
  }
})

export const each = (write: (row: (typeof ROWS)[number]) => string): string => ROWS.map(write).join('\n')

export const times = (count: number, write: (n: number) => string): string =>
  Array.from({ length: count }, (_, at) => write(at + 1)).join('')

/** A listing among the other things that a site shows, none of which is marked as a menu. */
export const inSite = (listing: string): string => `<!doctype html><meta charset="utf-8"><title>Harbor</title>
  <div id="top"><ul>${times(12, (n) => `<li><a href="/section/${n}">A section of the site, number ${n}</a></li>`)}</ul></div>
  <div id="left"><h3>Most wanted</h3><table>${times(10, (n) => `<tr><td><a href="/torrent/90${n}/wanted">Much.Wanted.Film.Part${n}.2030.1080p</a></td></tr>`)}</table></div>
  <div id="middle">${listing}</div>
  <div id="cloud">${times(30, (n) => `<a href="/search/word${n}">popular search ${n}</a> `)}</div>`

export interface Shape {
  html: string
  /** What the page does not tell. */
  lacks?: ('size' | 'seeders' | 'date')[]
}
