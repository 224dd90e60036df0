import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { nodeHost } from '../../core/app/node-host'
import { openWeir, type Weir } from '../../core/app/weir'
import { place } from '../../core/takes/placement'
import { fakeMagnet, rss } from '../../e2e/support/feed-xml'
import { makeProfile, type Profile } from '../../e2e/support/profile'
import { type Site, startSite } from '../../e2e/support/site'
import { projectDir } from '../../scripts/setup/commands'
import { episodeSchema } from '../../shared/model/rule'
import { infoHashOfMagnet } from '../../shared/util/magnet'
import { episodeTitle, lines, listingPage, releases, type Size, showName, storyPage } from './inputs'

/** The feeds hold this many shows for each that the user has. */
const SHOWS_POSTED = 8

export interface Scene {
  size: Size
  site: Site
  /** Each interface gets a copy of its config folder. */
  original: Profile
  library: string
  opml: string
  filter: string
  /** Of every stored article, newest first within each feed. */
  titles: string[]
}

async function fillLibrary({ library, size }: Scene): Promise<void> {
  for (let show = 0; show < size.shows; show++) {
    const files = Array.from({ length: size.libraryFiles / size.shows }, async (_, episode) => {
      const folder = join(library, showName(show), `Season ${1 + Math.floor(episode / 10)}`)
      await mkdir(folder, { recursive: true })
      await writeFile(join(folder, `${episodeTitle(show, episode)}.mkv`), 'video')
    })
    await Promise.all(files)
  }
}

async function addFeeds({ call }: Weir, { size, site, titles }: Scene): Promise<void> {
  const listOf = (list: number, count: number) => releases(list, count, size.shows * SHOWS_POSTED, site.url('/'))
  for (let feed = 0; feed < size.feeds; feed++) {
    const items = listOf(feed, size.articles)
    titles.push(...items.map(({ title }) => title))
    site.serve(`/feeds/${feed}`, rss(`Feed ${feed}`, items))
    site.serve(`/search/${feed}`, rss('Results', feed < size.indexers ? listOf(1000 + feed, size.results) : []))
    const searchUrl = feed < size.indexers ? `${site.url(`/search/${feed}`)}?q={query}` : undefined
    // Each has a passkey of its own, which a browser must not be shown.
    const url = site.url(`/feeds/${feed}?passkey=${fakeMagnet(feed).slice(-32)}`)
    await call('feeds.add', { feed: { url, searchUrl } })
  }
}

async function addRules({ call, services: { history, settings } }: Weir, { size }: Scene): Promise<void> {
  const smart = await call('rules.add', { rule: { name: 'Smart', mustContain: '2160p TEAM1', smartFilter: true } })
  const takes = Array.from({ length: size.takes }, (_, at) => {
    const [show, episode, url] = [at % size.shows, Math.floor(at / size.shows), fakeMagnet(1e8 + at)]
    const unknown = { link: null, published: 0, date: 0, categories: [], size: null, seeders: null }
    const torrent = { url, infoHash: infoHashOfMagnet(url) }
    const numbering = { season: 1 + Math.floor(episode / 10), numbers: [1 + (episode % 10)] }
    return history.add({
      status: 'added',
      finishedAt: Date.now(),
      articleId: `gone-${at}`,
      article: { ...unknown, guid: String(at), title: `${episodeTitle(show, episode)} 2160p TEAM1`, torrent },
      feedName: 'Gone',
      ruleId: smart.id,
      ruleName: smart.name,
      episode: episodeSchema.parse({ show: showName(show), ...numbering }),
      placement: place(settings.current, {}),
    })
  })
  await Promise.all(takes)
  for (let show = 0; show < size.followed; show++)
    await call('rules.add', { rule: (await call('shows.draft', { from: { name: showName(show) } })).rule })
  for (let rule = 1 + size.followed; rule < size.rules; rule++)
    await call('rules.add', { rule: { name: `Rule ${rule}`, mustContain: `${showName(size.shows + rule)} 1080p` } })
}

/** A Weir that has been in use for a while, with auto-download off, and the site and files that the features need. */
export async function makeScene(size: Size): Promise<Scene> {
  const [original, site] = await Promise.all([makeProfile(), startSite()])
  const [library, opml, filter] = ['library', 'feeds.opml', 'filter.sh'].map((name) => join(original.dir, name))
  const scene = { size, site, original, library, opml, filter, titles: [] } as Scene
  site.serve('/story', storyPage(size.paragraphs), { 'content-type': 'text/html' })
  site.serve('/listing', listingPage(size.pageRows), { 'content-type': 'text/html' })
  site.serve('/piped', rss('Piped', releases(2000, size.piped, size.shows, site.url('/'))))
  site.serve('/imported', rss('Imported', []))
  const outlines = lines(size.imported, (at) => `<outline text="New ${at}" xmlUrl="${site.url(`/imported?n=${at}`)}"/>`)
  await writeFile(scene.opml, `<opml><body>${outlines}</body></opml>`)
  await writeFile(scene.filter, '#!/bin/sh\nexec sed s/TEAM2000/FILTERED/g\n', { mode: 0o755 })
  await fillLibrary(scene)

  const weir = await openWeir({ configDir: original.configDir, host: nodeHost(join(projectDir, 'dist')) })
  try {
    await weir.call('settings.set', { changes: { autoDownload: false, libraryDir: scene.library } })
    await addFeeds(weir, scene)
    await addRules(weir, scene)
  } finally {
    await weir.close()
  }
  return scene
}
