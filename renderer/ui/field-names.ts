import { messageOf } from '../../shared/util/errors'

/** The window's names for the stored fields whose own names do not read well. */
const NAMES: Record<string, string> = {
  addPaused: 'Add torrents paused',
  autoDownload: 'Auto-download',
  dht: 'DHT',
  downloadDir: 'Download folder',
  downloadLimit: 'Download limit (KB/s)',
  engineEnabled: 'Built-in engine',
  filmLibraryDir: 'Folder for films',
  libraryDir: 'Library folder',
  lsd: 'Local peer discovery',
  maxActiveDownloads: 'Active downloads',
  maxActiveSeeds: 'Active seeds',
  maxAgeDays: 'Ignore older than',
  maxPages: 'The number of pages',
  maxPerDay: 'The most a day',
  maxSize: 'Maximum size',
  minFreeSpace: 'Keep free on the disk',
  minSeeders: 'Minimum seeders',
  minSize: 'Minimum size',
  pauseDays: 'Pause after a match',
  pipeTimeoutSeconds: 'Stop a filter after (seconds)',
  refreshMinutes: 'Refresh every (minutes)',
  seedMinutes: 'Seed for (minutes)',
  seedRatio: 'Seed until ratio',
  torrentPort: 'Port',
  torrentProxy: 'SOCKS5 proxy',
  uploadLimit: 'Upload limit (KB/s)',
  url: 'Address',
  waitHours: 'Wait for the best up to',
}

/** How core begins the refusal of a field: "fullText.maxPages: must…". */
const REFUSAL = /^([a-z][\w.]*): (?=must |cannot be |is (?:missing|not valid|a file))/

function nameOf(path: string): string {
  const key = path.split('.').findLast((part) => !/^\d+$/.test(part)) ?? path
  if (Object.hasOwn(NAMES, key)) return NAMES[key] as string
  return key.charAt(0).toUpperCase() + key.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
}

/** An error as the window says it. Core names a field as the command and the files do. */
export function wordsOf(error: unknown): string {
  return messageOf(error).replace(REFUSAL, (_, path: string) => `“${nameOf(path)}” `)
}

/** A line of an import's report, such as "refreshMinutes: 45". */
export function describeSetting(line: string): string {
  const [, key, value = ''] = /^(\w+): (.*)$/s.exec(line) ?? []
  const words = new Map([
    ['true', 'on'],
    ['false', 'off'],
    ['null', 'none'],
    ['', 'none'],
  ])
  return key ? `${nameOf(key)}: ${words.get(value) ?? value}` : line
}
