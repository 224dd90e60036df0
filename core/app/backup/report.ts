import { isDeepStrictEqual } from 'node:util'
import type { RestoreReport } from '../../../shared/model/backup'
import { isBuiltInFilter } from '../../../shared/model/pipe-filter'
import type { Settings } from '../../../shared/model/settings'
import type { Services } from '../parts'

const UNLISTED: (keyof Settings)[] = ['layout', 'window']
const ROUTE: (keyof Settings)[] = ['networkInterface', 'torrentProxy']

function lostFrom(present: readonly { id: string; name: string }[], backed: readonly { id: string }[]): string[] {
  const ids = new Set(backed.map(({ id }) => id))
  return present.flatMap(({ id, name }) => (ids.has(id) ? [] : name))
}

function programsOf({ settings, feeds, targets }: Services): string[] {
  const filters = [
    ...settings.current.pipeFilters,
    ...feeds.all.flatMap((feed) => [...feed.pipes.filters, ...feed.pipes.output]),
  ]
  return [...new Set([...filters, ...targets.all].map(({ program }) => program))].filter(
    (one) => one && !isBuiltInFilter(one),
  )
}

export function reportOn(backed: Services, present: Services, createdAt: number): RestoreReport {
  const [now, then] = [present.settings.current, backed.settings.current]
  const kept = now.networkInterface || now.torrentProxy ? [...UNLISTED, ...ROUTE] : UNLISTED
  const known = programsOf(present)
  return {
    createdAt: new Date(createdAt).toISOString(),
    feeds: backed.feeds.all.length,
    articles: backed.feeds.all.reduce((sum, { id }) => sum + backed.articles.of(id).size, 0),
    rules: backed.rules.all.length,
    clients: backed.clientStore.all.length,
    history: backed.history.size,
    transfers: backed.transferStore.all().length,
    lostFeeds: lostFrom(present.feeds.all, backed.feeds.all),
    lostRules: lostFrom(present.rules.all, backed.rules.all),
    changedSettings: (Object.keys(now) as (keyof Settings)[]).filter(
      (key) => !kept.includes(key) && !isDeepStrictEqual(now[key], then[key]),
    ),
    newPrograms: programsOf(backed).filter((program) => !known.includes(program)),
    savedTo: null,
  }
}
