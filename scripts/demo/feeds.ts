// Every show, group, system and data set here is invented.

export interface DemoArticle {
  title: string
  hoursAgo: number
  /** What the feed claims. The file behind it is a small stand-in. */
  megabytes: number
  description: string
}

export interface DemoFeed {
  name: string
  path: string
  /** Where its articles' pages would be. */
  host: string
  category: string
  articles: DemoArticle[]
}

function article(title: string, hoursAgo: number, megabytes: number, description: string): DemoArticle {
  return { title, hoursAgo, megabytes, description }
}

export const SHOW_FEED: DemoFeed = {
  name: 'Harbor TV',
  path: '/harbor-tv.xml',
  host: 'harbor.example',
  category: 'TV',
  articles: [
    article('Amber.Harbor.S02E05.720p.HDTV.x264-OTTER', 0.2, 612, 'The ferry comes back with one passenger too many.'),
    article('The.Late.Ledger.S07E41.1080p.WEB.h264-KELP', 14, 2010, 'Tonight: who audits the lighthouse?'),
    article('Salt.and.Cedar.S01E09.2160p.WEB.x265-MOSS', 17, 6800, 'The boatyard takes an order it cannot fill.'),
    article('Salt.and.Cedar.S01E09.1080p.WEB.x264-MOSS', 18, 1720, 'The boatyard takes an order it cannot fill.'),
    article('Marram.Signal.S01E04.1080p.WEB.x264-GULL', 26, 1310, 'A buoy starts sending the wrong weather.'),
    article('The.Late.Ledger.S07E40.1080p.WEB.h264-KELP', 38, 1980, 'Tonight: the price of rope.'),
    article('Eelgrass.Kitchen.S03E02.720p.HDTV.x264-OTTER', 55, 540, 'Six cooks, one stove and a rising tide.'),
    article('Amber.Harbor.S02E04.1080p.WEB.x264-GULL', 168, 1420, 'Fog keeps the whole town in the chandlery.'),
    article('Amber.Harbor.S02E04.720p.HDTV.x264-OTTER', 169, 598, 'Fog keeps the whole town in the chandlery.'),
    article('Salt.and.Cedar.S01E08.1080p.WEB.x264-MOSS', 186, 1690, 'A keel is laid, and then laid again.'),
    article('Marram.Signal.S01E03.1080p.WEB.x264-GULL', 194, 1290, 'The night watch finds a second logbook.'),
    article('Amber.Harbor.S02E03.1080p.WEB.x264-GULL', 336, 1390, 'The harbor bell goes missing on regatta day.'),
    article('Amber.Harbor.S01.COMPLETE.720p.WEB.x264-GULL', 500, 5900, 'All ten episodes of the first season.'),
  ],
}

export const FEEDS: DemoFeed[] = [
  SHOW_FEED,
  {
    name: 'KelpSubs',
    path: '/kelpsubs.xml',
    host: 'kelpsubs.example',
    category: 'Animation',
    articles: [
      article('[KelpSubs] Lantern Pilgrim - 12 (1080p)', 0.8, 1100, 'The last lantern is lit. English subtitles.'),
      article('[KelpSubs] Lantern Pilgrim - 12 (720p)', 0.9, 560, 'The last lantern is lit. English subtitles.'),
      article('[KelpSubs] Clockwork Heron - 07 (1080p)', 45, 980, 'A spring winds down in the marsh.'),
      article('[KelpSubs] Lantern Pilgrim - 11 (1080p)', 170, 1080, 'The mountain road closes for winter.'),
      article('[KelpSubs] Clockwork Heron - 06 (1080p)', 213, 1010, 'The heron learns to stand on one leg.'),
    ],
  },
  {
    name: 'Linux ISOs',
    path: '/linux-isos.xml',
    host: 'isos.example',
    category: 'Software',
    articles: [
      article('otterlinux-26.10-desktop-amd64.iso', 1.5, 4200, 'The live desktop image, with an installer.'),
      article('otterlinux-26.10-server-arm64.iso', 1.6, 2300, 'The server image for 64-bit Arm.'),
      article('heronos-13.2.0-amd64-netinst.iso', 72, 702, 'A small image that installs over the network.'),
      article('heronos-13.2.0-arm64-netinst.iso', 73, 688, 'A small image that installs over the network.'),
    ],
  },
  {
    name: 'Open Data',
    path: '/open-data.xml',
    host: 'data.example',
    category: 'Data',
    articles: [
      article('Amber Bay tide gauge readings (CSV)', 22, 318, 'Hourly water levels from a bay that does not exist.'),
      article('Quiet Reef, Live at the Wharf (FLAC)', 96, 488, 'Eleven songs and some gulls.'),
      article('Marram Sound depth soundings (GeoTIFF)', 240, 1540, 'The sea floor on a two-metre grid.'),
    ],
  },
]

const driftwood = (number: number, hoursAgo: number, description: string): DemoArticle =>
  article(`Driftwood.Post.S01E0${number}.1080p.WEB.x264-GULL`, hoursAgo, 1200 + number * 17, description)

/** An indexer: its feed lists only the newest `INDEX_PAGE_SIZE` articles, and a search finds the rest. */
export const INDEX: DemoFeed = {
  name: 'Tide Index',
  path: '',
  host: 'tides.example',
  category: 'TV',
  articles: [
    driftwood(4, 164, 'A parcel arrives forty years late.'),
    driftwood(3, 332, 'The mail boat takes the long way round.'),
    driftwood(2, 500, 'Two islands share one postcode.'),
    driftwood(1, 668, 'A new postmaster rows ashore.'),
  ],
}
export const INDEX_PAGE_SIZE = 7

/** No feed has Marram Signal's 1x2, so that stays missing. */
export const FOLLOWED: [show: string, from: string][] = [
  ['Driftwood Post', '1x1'],
  ['Salt and Cedar', '1x8'],
  ['Marram Signal', '1x2'],
  ['Clockwork Heron', '6'],
]

/** It has left the feed of `INDEX` before Weir looks, so only a search finds it. */
export const MISSED_EPISODE = { ...driftwood(5, 2, 'The dead letter office comes to life.'), megabytes: 16 }

export const MISSED_IN_720P = article('Driftwood.Post.S01E05.720p.HDTV.x264-OTTER', 3, 590, MISSED_EPISODE.description)

/** What `INDEX` lists in its place, newest first. The next episode shows Weir the gap. */
export const AFTER_THE_GAP: DemoArticle[] = [
  driftwood(6, 0, 'Every stamp on the island is sold in one morning.'),
  ...[6, 5, 4, 3, 2, 1].map((number) =>
    article(`Rock.Pool.Diaries.S02E0${number}.720p.WEB.x264-OTTER`, 1.4 - number * 0.2, 410, 'A day in one pool.'),
  ),
]

export const RULE = { name: 'Amber Harbor', mustContain: 'Amber Harbor 1080p' }

/** Joins `SHOW_FEED` while the app is open. It is the only new article that `RULE` wants. */
export const NEW_EPISODE = article(
  'Amber.Harbor.S02E05.1080p.WEB.x264-GULL',
  0,
  24,
  'The ferry comes back with one passenger too many, and nobody will say who. Subtitles: English, Spanish.',
)
