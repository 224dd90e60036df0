import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { serveIndexer } from '../../../e2e/support/indexer'
import { follow, posted, sendToWatchFolder } from '../../../e2e/support/shows'
import { DAY } from '../../../shared/util/units'

const nightly = (day) => `Late.Ferry.2026.05.0${day}.1080p.WEB-GULL`
const weekly = (number) => `Amber.Harbor.S02E0${number}.1080p.WEB-GULL`
const others = (daysAgo) => Array.from({ length: 10 }, (_, n) => posted(`Other.Show.S01E${n + 10}.1080p`, daysAgo))

/** The first is followed, and only a search finds `lost`. */
async function start(listed, lost) {
  const core = await startCore()
  await sendToWatchFolder(core)
  await core.addFeed(listed)
  const indexer = serveIndexer(core.site, [])
  await core.call('feeds.add', { feed: { url: `${indexer.url}&q=unrelated` } })
  await follow(core, listed[0].title)
  await core.weir.services.showUpkeep.idle()
  indexer.items.push(lost)
  return core
}

test('a show that goes by dates is searched for after time away, although its newest episode is listed', async () => {
  const core = await start([posted(nightly(1), 1), posted(nightly(2))], posted(nightly(3), -1))
  core.publish([posted(nightly(5), -3)])
  await core.passTime(3.1 * DAY)
  await expect.poll(core.added, { timeout: 30_000 }).toContain(nightly(3))
})

test('a season that ended during a long absence is searched for', async () => {
  const core = await start([posted(weekly(1), 7), posted(weekly(2))], posted(weekly(3), -7))
  await core.passTime(60 * DAY)
  await expect.poll(core.added, { timeout: 30_000 }).toContain(weekly(3))
})

test('a feed that has turned over between two refreshes counts as time away', async () => {
  const core = await start([posted(weekly(1), 107), posted(weekly(2), 100)], posted(weekly(3), 93))
  await core.refresh(others(90))
  await expect.poll(core.added, { timeout: 30_000 }).toContain(weekly(3))
})
