import { startRealClient } from '../../e2e/support/real-clients'
import { lastBusy } from '../measure'
import { signIn, timeRefresh } from '../qbittorrent'
import { visits } from './invent'
import type { Request, Season } from './model'
import { startTrackers } from './trackers'

/** Each rule is for one season, so its smart filter can go by the episode's number alone, however that is written. */
const EPISODE_PATTERNS = [
  /s\d+e(\d+)(?:e\d+)?/,
  /(\d{4}\.\d\d\.\d\d)/,
  /(?<=\s-\s)(\d\d)(?:v\d)?(?=\s)/,
  /(?<=\[)第?(\d\d)话?(?:v\d)?(?=\])/,
]
const OTHER_LANGUAGES = /\b(GERMAN\.DL|FRENCH\.(REPACK|1080p)|iTALiAN|VOSTFR|Dub|Dubbed|ITA|Legendado|BD|BluRay)\b|配音/

/** qBittorrent's rules take no notice of the date, so its clock is left alone. */
export async function playToQbittorrent(season: Season, everyHours: number): Promise<Request[]> {
  const [client, trackers] = await Promise.all([startRealClient('qbittorrent'), startTrackers(season)])
  try {
    const api = await signIn(client)
    const preferences = {
      rss_auto_downloading_enabled: true,
      rss_max_articles_per_feed: 500,
      rss_smart_episode_filters: EPISODE_PATTERNS.map(({ source }) => source).join('\n'),
      // It would take any group's repair, on top of another group's release.
      rss_download_repack_proper_episodes: false,
    }
    await api('app/setPreferences', { json: preferences })
    trackers.moveTo(season.start)
    for (const [index, url] of trackers.urls.entries()) await api('rss/addFeed', { url, path: `Feed ${index}` })
    // The rules are not to take what was listed before the season began.
    await timeRefresh(api, trackers.urls.length, 5)
    await api('rss/markAsRead', { itemPath: '' })
    for (const { name, pattern } of season.shows) {
      const rule = { mustContain: pattern, mustNotContain: OTHER_LANGUAGES.source, useRegex: true, smartFilter: true }
      await api('rss/setRule', { ruleName: name, ruleDef: { ...rule, addPaused: true, affectedFeeds: trackers.urls } })
    }
    const hashes = new Set<string>()
    const collect = async (): Promise<void> => {
      const added = await api<{ hash: string }[]>('torrents/info')
      const isFix = (hash: string): number => Number(trackers.postingOf(hash).holds?.isFix ?? false)
      for (const hash of added.map(({ hash }) => hash).sort((a, b) => isFix(a) - isFix(b))) hashes.add(hash)
    }
    for (const time of visits(season, everyHours)) {
      trackers.moveTo(time)
      await timeRefresh(api, trackers.urls.length, 5)
      await collect()
    }
    await lastBusy(client.pid())
    await collect()
    return Array.from(hashes, (hash) => ({ posting: trackers.postingOf(hash) }))
  } finally {
    await Promise.all([client.close(), trackers.close()])
  }
}
