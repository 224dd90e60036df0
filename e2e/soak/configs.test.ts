import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { WeirError } from '../../shared/util/errors'
import { startCore } from '../support/core'
import { writeQbittorrentProfile } from '../support/qbittorrent-profile'
import { dice, isFull } from './depth'
import { mutate } from './mutate'

const url = 'https://site.test/feed'
const json = (value) => JSON.stringify(value, null, 1)
const QBITTORRENT_RULE = { mustContain: 'reef [1-3]|a*b', episodeFilter: '1x2-;', previouslyMatchedEpisodes: ['1x2'] }

/** The kind of import, the file that is mutated, and a sound one. */
const CONFIGS = [
  ['opml', 'feeds.opml', `<opml><body><outline text="a" xmlUrl="${url}"/></body></opml>`],
  ['rules', 'weir.json', json({ weirRules: [{ name: 'R', feeds: [url], episodes: [{ show: 'a', numbers: [1] }] }] })],
  ['rules', 'exported.json', json({ Reef: { ...QBITTORRENT_RULE, affectedFeeds: [url], lastMatch: '04 Mar 2020' } })],
  [
    'rss-filter',
    'birds.xml',
    `<config><ruleSet><source>${url}</source><timeout>5</timeout><rules><titleMatch>/a|b/i</titleMatch><after>-2 weeks</after><newerThan>7d</newerThan></rules></ruleSet></config>`,
  ],
  [
    'gofeed',
    'gofeed.json',
    json({
      CacheLifetime: '5d3h',
      Targets: [
        {
          'Feed.Path': 'a.xml',
          'Feed.URL': [url],
          'Feed.IndexPattern': ['<a href="{link}">{title}</a>{any}<i>{pubdate}</i>'],
          'Feed.ContentPattern': ['<main>{description}</main>'],
          'Feed.PubDatePattern': '{day} {month} {year}',
        },
      ],
    }),
  ],
  [
    'venus',
    'config.ini',
    `[Planet]\nname = P\nfilters = excerpt.py?width=9\ntemplate_files = a.tmpl\n[a.tmpl]\nfilters = xhtml2html.plugin>a.html\n[${url}]\nname = %(x)s\nx = X\nexclude = a\n  b\n`,
  ],
  [
    'rss-reader',
    'rss.yml',
    `feed_urls:\n  - ${url}\nrules:\n  - name: N\n    url_pattern: '/a\\d+'\n    spider_name: read-more\n    args:\n      - read_more_xpath=//a[@id="x"]\n`,
  ],
  [
    'qbittorrent',
    'qBittorrent/config/qBittorrent.conf',
    '[RSS]\nSession\\RefreshInterval=9\n[BitTorrent]\nSession\\DefaultSavePath="/a b"\n[Network]\nProxy\\Type=SOCKS5\nProxy\\IP=a.test\nProxy\\Port=1\nProxy\\Profiles\\RSS=true\n',
  ],
  ['qbittorrent', 'qBittorrent/config/rss/feeds.json', json({ Shows: { Tides: { uid: '{7c0ffee0}', url } } })],
  ['qbittorrent', 'qBittorrent/config/categories.json', json({ tv: { save_path: 'TV' }, 'tv/old': {} })],
  [
    'qbittorrent',
    'qBittorrent/data/rss/articles/7c0ffee012344abc8def0123456789ab.json',
    json([{ id: 'a', title: 'Reef', date: '04 Mar 2020 10:00:00 +0000', torrentURL: url, isRead: true }]),
  ],
]

test.each(CONFIGS)(
  'a mutated %s file, %s, gives a report or an error that names it',
  async (kind, name, sample) => {
    const { call, profile } = await startCore()
    const file = join(profile.dir, name)
    const path = kind === 'qbittorrent' ? await writeQbittorrentProfile(profile.dir, { url }) : file
    const importing = async (content) => {
      await writeFile(file, content)
      return call('imports.run', { kind, path, dryRun: true })
    }
    const { feeds, rules } = await importing(sample)
    expect([...feeds, ...rules]).not.toEqual([])

    const roll = dice()
    for (let round = 0; round < (isFull ? 2000 : 60); round++) {
      const mutated = mutate(Buffer.from(sample), roll)
      const error = await importing(mutated).then(
        () => null,
        (error) => error,
      )
      if (!error) continue
      const context = `${(error.cause ?? error).stack}\non ${JSON.stringify(mutated.toString('latin1'))}`
      expect(error.cause ?? error, context).toBeInstanceOf(WeirError)
      expect(error.message, context).toContain(path)
    }
  },
  600_000,
)
