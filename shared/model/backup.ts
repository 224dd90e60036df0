import { formatMoment } from '../util/dates'
import { plural } from '../util/units'

export interface Contents {
  feeds: number
  articles: number
  rules: number
  clients: number
  history: number
  transfers: number
}

export interface BackupFile {
  path: string
  createdAt: string
  size: number
}

/** What restoring a backup does, or would do. */
export interface RestoreReport extends Contents {
  createdAt: string
  /** The names of what is here now and not in the backup. */
  lostFeeds: string[]
  lostRules: string[]
  changedSettings: string[]
  /** The pipe filters and programs that it would have Weir run, and that are not set up now. */
  newPrograms: string[]
  /** Where the state before the restore was saved. Null until it is restored. */
  savedTo: string | null
}

export function describeRestore(report: RestoreReport): string[] {
  const { feeds, articles, rules, clients, history, transfers, lostFeeds, lostRules, changedSettings } = report
  const counts = [
    plural(feeds, 'feed'),
    plural(articles, 'article'),
    plural(rules, 'rule'),
    plural(clients, 'client'),
    plural(transfers, 'transfer'),
    plural(history, 'history entry', 'history entries'),
  ]
  const line = (label: string, names: string[]): string[] =>
    names.length > 0 ? [`${label}: ${names.join(', ')}.`] : []
  return [
    `The backup was made ${formatMoment(Date.parse(report.createdAt))}. It holds ${new Intl.ListFormat('en-GB').format(counts)}.`,
    ...line('Feeds that are not in it go', lostFeeds),
    ...line('Rules that are not in it go', lostRules),
    ...line('Settings that change', changedSettings),
    ...line('Programs that it has Weir run', report.newPrograms),
    'Your present transfers and history stay, so nothing is taken again.',
    report.savedTo
      ? `The state before the restore is saved in ${report.savedTo}.`
      : 'The present state is saved first.',
  ]
}
