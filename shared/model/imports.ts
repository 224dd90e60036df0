import * as z from 'zod'
import { plural } from '../util/units'

/** What can be brought over, by the name that the command uses. */
export const IMPORT_KINDS = {
  qbittorrent: { label: 'A qBittorrent profile', extensions: ['json', 'conf', 'ini'] },
  opml: { label: 'Feeds (OPML)', extensions: ['opml', 'xml'] },
  rules: { label: 'Rules exported from Weir or qBittorrent', extensions: ['json'] },
  'rss-filter': { label: 'An rss-filter config', extensions: ['xml'] },
  gofeed: { label: 'A gofeed config', extensions: ['json'] },
  venus: { label: 'A Planet Venus config', extensions: ['ini'] },
  'rss-reader': { label: 'An rss_reader config (rss.yml)', extensions: ['yml', 'yaml'] },
} satisfies Record<string, { label: string; extensions: string[] }>

export type ImportKind = keyof typeof IMPORT_KINDS
export const importKindSchema = z.enum(Object.keys(IMPORT_KINDS) as ImportKind[])
export const exportKindSchema = z.enum(['opml', 'rules'])
export type ExportKind = z.infer<typeof exportKindSchema>

/** What an import changes, or would. */
export interface ImportReport {
  saved: boolean
  feeds: string[]
  articles: number
  rules: string[]
  /** Articles that the other program had downloaded or marked read, which no rule will take. */
  handled: number
  /** What has to be decided before anything can download. */
  warnings: string[]
  /** Feeds and rules that Weir has already, and leaves as they are. */
  alreadyHere: string[]
  settings: string[]
  /** What means something else here, or has no counterpart. */
  notes: string[]
  /** Programs that the imported settings will run. */
  programs: string[]
}

export interface Export {
  text: string
  /** A warning if the text holds passkeys, or leaves something out. */
  warning: string | null
}

/** The report as headed lists, leaving out the empty ones. */
export function reportSections(report: ImportReport): [heading: string, lines: string[]][] {
  const sections: [string, string[]][] = [
    ['Before you download', report.warnings],
    ['Programs that Weir will run', report.programs],
    [report.articles > 0 ? `Feeds, with ${plural(report.articles, 'article')}` : 'Feeds', report.feeds],
    ['Rules', report.rules],
    [
      'Already handled',
      report.handled > 0 ? [`${plural(report.handled, 'read article')}, which no rule will take`] : [],
    ],
    ['Settings', report.settings],
    ['What differs in Weir', report.notes],
    ['Already here, and left as they are', report.alreadyHere],
  ]
  return sections.filter(([, lines]) => lines.length > 0)
}
