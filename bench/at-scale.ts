import { place } from '../core/takes/placement'
import { fakeMagnet } from '../e2e/support/feed-xml'
import { makeProfile, type Profile } from '../e2e/support/profile'
import { infoHashOfMagnet } from '../shared/util/magnet'
import { courseOf, windowLines } from './side-by-side'
import { figure } from './table'
import { furnish, measureWeir } from './weir'
import { measureWindow } from './window'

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

/** Weir alone, with 2,000 feeds, 1,000 rules and 100,000 history entries. */
export async function atScale(): Promise<void> {
  const [course, profile] = await Promise.all([courseOf(2000, 1000), makeProfile()])
  try {
    await fillHistory(profile, 100_000)
    const { matches: _, ...figures } = await measureWeir(profile, course)
    for (const [name, value] of Object.entries(figures)) console.log(`${name}: ${figure(value)}`)
    const window = await measureWindow(profile, course)
    console.log([`keyToPaint: ${figure(window.keyToPaint)}`, ...windowLines(window)].join('\n'))
  } finally {
    await Promise.all([course.workload.close(), profile.close()])
  }
}
