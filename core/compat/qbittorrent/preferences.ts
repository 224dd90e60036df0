import { isAbsolute } from 'node:path'
import type { Settings } from '../../../shared/model/settings'
import type { Destination } from '../bundle'
import { withinIntervals } from './feeds'
import type { Habits } from './folders'
import type { QtSettings } from './ini'

export function habitsOf(conf: QtSettings, { settings, host }: Destination, notes: string[]): Habits {
  const written = conf.text('BitTorrent/Session/DefaultSavePath', 'Preferences/Downloads/SavePath')
  const defaultFolder = isAbsolute(written) ? written : ''
  const { downloadDir: current } = settings.current
  const downloadDir = (current === host.downloadsDir && defaultFolder) || current
  if (written && written !== downloadDir)
    notes.push(`The download folder stays ${downloadDir}; qBittorrent’s was ${written}`)
  return {
    defaultFolder,
    downloadDir,
    isAutomatic: conf.flag('BitTorrent/Session/DisableAutoTMMByDefault') === false,
    usesCategoryPaths: conf.flag('BitTorrent/Session/UseCategoryPathsInManualMode') ?? false,
  }
}

/** Auto-download is switched on only if it would affect just the imported rules, which skip their feeds' backlog. */
function bringsAutoDownload(conf: QtSettings, { settings, feeds, rules }: Destination, notes: string[]): boolean {
  const wasOn = conf.flag('RSS/AutoDownloader/EnableProcessing') && conf.flag('RSS/Session/EnableProcessing')
  const { autoDownload, syncFolder } = settings.current
  if (autoDownload && !wasOn)
    notes.push('Auto-download was off in qBittorrent but is on in Weir, so its rules will take new articles')
  if (autoDownload || !wasOn) return false
  if (feeds.all.length + rules.enabled.length === 0 && !syncFolder) return true
  notes.push(
    'Auto-download was on in qBittorrent. It stays off, since it would also apply to what Weir already has. Switch it on in Settings → RSS, or with “weir config set autoDownload true”',
  )
  return false
}

export function convertPreferences(conf: QtSettings, destination: Destination, notes: string[]): Partial<Settings> {
  const settings: Partial<Settings> = {}
  const minutes = conf.number('RSS/Session/RefreshInterval', 'Preferences/RSS/RSSRefresh')
  if (minutes !== undefined) settings.refreshMinutes = withinIntervals(minutes, 'Feeds are', notes)
  if (bringsAutoDownload(conf, destination, notes)) settings.autoDownload = true
  if (
    conf.flag(
      'BitTorrent/Session/AddTorrentStopped',
      'BitTorrent/Session/AddTorrentPaused',
      'Preferences/Downloads/StartInPause',
    )
  )
    settings.addPaused = true
  if (conf.flag('BitTorrent/ExcludedFileNamesEnabled')) notes.push('Weir has no counterpart for excluded file names')
  if (conf.text('RSS/AutoDownloader/SmartEpisodeFilter'))
    notes.push('Weir reads episodes from titles by itself, and does not use qBittorrent’s smart filter patterns')
  return settings
}
