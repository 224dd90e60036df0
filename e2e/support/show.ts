import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type FeedItem, rss } from './feed-xml'
import type { Profile } from './profile'
import type { Site } from './site'
import { bytes, type Swarm } from './swarm'

export interface Show {
  feedUrl: string
  /** Puts two seeded episodes in the feed: one behind a .torrent link, and one, a folder, behind a magnet. */
  release(): void
  /** Whether both are in the download folder, byte for byte. */
  isDownloaded(profile: Profile): Promise<boolean>
}

const FILES = {
  'Amber.Harbor.S01E02.1080p.WEB-GRP.mkv': bytes(1_500_000, 'second'),
  'Amber.Harbor.S01E03.1080p.WEB-GRP/episode.mkv': bytes(900_000, 'third'),
  'Amber.Harbor.S01E03.1080p.WEB-GRP/subs/english.srt': bytes(4_000, 'words'),
}

/** The main job's scene: a feed with a backlog, to which new episodes can be added. */
export async function stageShow(site: Site, swarm: Swarm): Promise<Show> {
  const [second, episode, subtitles] = Object.values(FILES) as [Buffer, Buffer, Buffer]
  const byLink = await swarm.seed('Amber.Harbor.S01E02.1080p.WEB-GRP.mkv', second)
  const byMagnet = await swarm.seed('Amber.Harbor.S01E03.1080p.WEB-GRP', {
    'episode.mkv': episode,
    'subs/english.srt': subtitles,
  })
  site.serve('/second.torrent', byLink.torrent)

  const backlog: FeedItem[] = [
    { title: 'Amber.Harbor.S01E01.1080p.WEB-GRP', guid: 'first', torrent: site.url('/first.torrent') },
    { title: 'Quiet.Reef.S02E01.1080p.WEB-GRP', guid: 'other', torrent: site.url('/other.torrent') },
  ]
  const fresh: FeedItem[] = [
    { title: 'Amber.Harbor.S01E03.720p.WEB-GRP', guid: 'small', torrent: site.url('/small.torrent') },
    { title: byMagnet.name, guid: 'third', link: byMagnet.magnet },
    { title: 'Amber.Harbor.S01E02.1080p.WEB-GRP', guid: 'second', torrent: site.url('/second.torrent') },
  ]
  site.serve('/tv.xml', rss('Harbor TV', backlog))
  return {
    feedUrl: site.url('/tv.xml'),
    release: () => site.serve('/tv.xml', rss('Harbor TV', [...fresh, ...backlog])),
    async isDownloaded({ downloadDir }) {
      const checks = Object.entries(FILES).map(async ([path, content]) =>
        content.equals(await readFile(join(downloadDir, path))),
      )
      return (await Promise.all(checks).catch(() => [false])).every(Boolean)
    },
  }
}
