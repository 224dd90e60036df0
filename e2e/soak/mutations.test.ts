import { describe, expect, test } from 'vitest'
import { parseOpml } from '../../core/compat/opml/read'
import { readMetainfo } from '../../core/downloads/transfers/metainfo'
import { parseHtml } from '../../core/platform/markup/dom'
import { htmlToText } from '../../core/platform/markup/html-text'
import { finishesInTime } from '../../core/platform/workers/patterns'
import { discoverFeeds } from '../../core/sources/feed/discover'
import { parseFeed } from '../../core/sources/feed/parse-feed'
import { compilePcre } from '../../shared/regex/pcre'
import { parseRelease } from '../../shared/release/release'
import { parseEpisodeFilter } from '../../shared/rules/episode-filter'
import { parseUnwanted, parseWanted } from '../../shared/rules/words'
import { WeirError } from '../../shared/util/errors'
import { maskSecrets } from '../../shared/util/secrets'
import { fakeMagnet, rss } from '../support/feed-xml'
import { bytes, makeTorrent } from '../support/torrent'
import { dice, isFull } from './depth'
import { mutate, TROUBLE } from './mutate'

// A guard against hanging, far above what any of these takes. The memory cap is the test runner's.
const DEADLINE_MS = 20_000
const url = 'https://site.test/feed'
const asFeed = (input) => parseFeed({ bytes: input, url }).items.map(({ body }) => htmlToText(body.html))
const asText = (parse) => (input) => parse(input.toString())
const ITEM = {
  title: 'Reef S01E02 1080p',
  guid: 'a',
  link: '/dl?id=1',
  date: new Date(0),
  description: `<p>Size: 1 GB, 3 seeders <a href="${fakeMagnet(1)}">x</a></p>`,
  torrent: '/1.torrent',
  size: 9,
  categories: ['TV'],
}

const PARSERS = {
  RSS: [asFeed, rss('Feed', [ITEM, ITEM])],
  Atom: [
    asFeed,
    '<feed xmlns:m="x" xml:base="/a/"><title type="html">T</title><entry><id>1</id><author><name>N</name></author><link rel="enclosure" href="b"/><updated>2030-01-01T00:00:00Z</updated><content type="xhtml"><div>x</div></content></entry></feed>',
  ],
  'JSON Feed': [
    asFeed,
    JSON.stringify({
      title: 'T',
      items: [{ id: 1, url: '/a', tags: ['a'], attachments: [{ url: '/1.torrent' }], _x: { seeders: 1 } }],
    }),
  ],
  OPML: [asText(parseOpml), '<opml><body><outline text="a"><outline xmlUrl="https://a.test"/></outline></body></opml>'],
  page: [
    (input) => [discoverFeeds({ bytes: input, url }), parseHtml(input.toString(), url)],
    '<html><base href="/a"><link type="application/rss+xml" href="f"><table><tr><td><a href="rss">x</a></table>',
  ],
  torrent: [
    (torrent) => readMetainfo({ torrent }),
    makeTorrent('set', { a: bytes(9), 'b/c': bytes(9) }, { tracker: url }).torrent,
  ],
  title: [asText(parseRelease), '[Group] Amber.Harbor.2019.S01E02-E03 - 05v2 (1920x1080) 2030.03.04 REPACK-GRP'],
  words: [
    asText((text) => [parseWanted(text)?.highlights('amber harbor x265'), parseUnwanted(text)?.find('amber')]),
    'am*er "harbor x2?5" (x265|hevc) | web & 1080p',
  ],
  'episode filter': [asText(parseEpisodeFilter), '1x2;5;8-15;30-; S02E01'],
  expression: [asText(compilePcre), String.raw`(?i)^(?P<a>\p{Han}++|[[:xdigit:]\h]{2,})(?>\Q.\E)\1$`],
}

function survives(parse, input) {
  const attempt = () => {
    try {
      parse(input)
    } catch (error) {
      if (!(error instanceof WeirError))
        throw new Error(`${error.stack}\non ${JSON.stringify(input.toString('latin1').slice(0, 600))}`)
    }
  }
  expect(
    finishesInTime(attempt, DEADLINE_MS),
    `to finish ${JSON.stringify(input.toString('latin1').slice(0, 300))}`,
  ).toBe(true)
}

describe.each(Object.entries(PARSERS))('%s', (_, [parse, sample]) => {
  test('mutated gives a result or a clear error', () => {
    expect(parse(Buffer.from(sample))).toBeTruthy()
    const roll = dice()
    for (let round = 0; round < (isFull ? 20_000 : 400); round++) survives(parse, mutate(Buffer.from(sample), roll))
  }, 600_000)
})

test.each(['title', 'link', 'description', 'pubDate', 'guid', 'size'])(
  'a long run of anything awkward in <%s> does not hang',
  (field) => {
    for (const token of TROUBLE) {
      const run = token.repeat((isFull ? 1_000_000 : 150_000) / token.length)
      survives(
        (input) => maskSecrets(`https://${parseFeed({ bytes: input, url }).items[0]?.link}${asFeed(input)}`),
        Buffer.from(`<rss><channel><item><${field}>${run}</${field}></item></channel></rss>`),
      )
    }
  },
  600_000,
)
