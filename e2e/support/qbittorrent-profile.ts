import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'

export interface QbittorrentProfile {
  conf?: string
  /** One feed, Tides, at this address. */
  url: string
  articles?: object[]
  rules?: Record<string, object>
  categories?: object
}

const PORTABLE = { conf: 'qBittorrent/config/qBittorrent.conf', config: 'qBittorrent/config', data: 'qBittorrent/data' }

/** Writes a profile under `root` as qBittorrent would. Its rules read the one feed unless they say otherwise. */
export async function writeQbittorrentProfile(
  root: string,
  profile: QbittorrentProfile,
  layout = PORTABLE,
): Promise<string> {
  const { conf = '[RSS]\n', url, articles = [], rules = {}, categories } = profile
  const files = {
    [layout.conf]: conf,
    [`${layout.config}/categories.json`]: categories,
    [`${layout.config}/rss/feeds.json`]: { Shows: { Tides: { uid: '{7c0ffee0-1234-4abc-8def-0123456789ab}', url } } },
    [`${layout.config}/rss/download_rules.json`]: Object.fromEntries(
      Object.entries(rules).map(([name, rule]) => [name, { affectedFeeds: [url], ...rule }]),
    ),
    [`${layout.data}/rss/articles/7c0ffee012344abc8def0123456789ab.json`]: articles,
  }
  for (const [name, content] of Object.entries(files).filter(([, content]) => content)) {
    await mkdir(dirname(join(root, name)), { recursive: true })
    await writeFile(join(root, name), typeof content === 'string' ? content : JSON.stringify(content))
  }
  return root
}
