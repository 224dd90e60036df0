import { place } from '../core/takes/placement'
import { fakeMagnet } from '../e2e/support/feed-xml'
import { makeProfile, type Profile } from '../e2e/support/profile'
import { infoHashOfMagnet } from '../shared/util/magnet'
import { courseOf } from './side-by-side'
import { type Row, table } from './table'
import { furnish, measureWeir, type WeirFigures } from './weir'
import { measureWindow, type WindowFigures } from './window'

function fillHistory(profile: Profile, entries: number): Promise<void> {
  return furnish(profile, ({ history, settings }) => {
    const placement = place(settings.current, {})
    const takes = Array.from({ length: entries }, (_, number) => {
      const url = fakeMagnet(number)
      const torrent = { url, infoHash: infoHashOfMagnet(url) }
      const article = {
        guid: String(number),
        title: `Older.Show.${number}.S01E01.1080p`,
        link: null,
        published: 0,
        date: 0,
        categories: [],
        torrent,
        size: null,
        seeders: null,
      }
      return history.add({
        status: 'added',
        finishedAt: Date.now(),
        articleId: `gone-${number}`,
        article,
        feedName: 'Gone',
        ruleId: 'gone',
        ruleName: 'Gone',
        episode: null,
        placement,
      })
    })
    return Promise.all(takes)
  })
}

interface Measured {
  serve: WeirFigures
  window: WindowFigures
}

async function measure(feeds: number, rules: number, entries: number): Promise<Measured> {
  const [course, profile] = await Promise.all([courseOf(feeds, rules, 'many'), makeProfile()])
  try {
    await fillHistory(profile, entries)
    const serve = await measureWeir(profile, course, { hasRulesThroughout: true })
    return { serve, window: await measureWindow(profile, course) }
  } finally {
    await Promise.all([course.workload.close(), profile.close()])
  }
}

const ROWS: [work: string, figureOf: (measured: Measured) => number, target?: number][] = [
  ['Start, until articles can be listed (s)', ({ serve }) => serve.start, 3],
  ['Memory at rest (MiB)', ({ serve }) => serve.memory, 3],
  ['Longest stall of the window (s)', ({ window }) => Math.max(window.mainStall, window.rendererStall), 3],
  ['Longest stall of core (s)', ({ window }) => window.coreStall, 3],
  ['Key press to painted preview (s)', ({ window }) => window.keyToPaint, 2],
  ['First refresh (s)', ({ serve }) => serve.firstRefresh],
  ['Five new articles in every feed (s)', ({ serve }) => serve.daily.seconds],
  ['Peak memory during it (MiB)', ({ serve }) => serve.daily.peak],
  ['Unchanged refresh (s)', ({ serve }) => serve.unchangedRefresh],
  ['First matches after a start (s)', ({ serve }) => serve.firstMatches],
  ['Matches of a word rule (s)', ({ serve }) => serve.wordRule],
  ['Every rule over every article (s)', ({ serve }) => serve.allRules],
  ['Start of the window (s)', ({ window }) => window.start],
  ['Memory of the window (MiB)', ({ window }) => window.memory],
]

/** Weir with 2,000 feeds, 1,000 rules and 100,000 history entries, beside Weir with 200 feeds, 200 rules and no history. */
export async function atScale(): Promise<void> {
  const [small, large] = [await measure(200, 200, 0), await measure(2000, 1000, 100_000)]
  const rows = ROWS.map(([work, figureOf, target]): Row => [work, figureOf(large), figureOf(small), target])
  console.log(table('200 feeds', rows, '2,000 feeds').join('\n'))
}
