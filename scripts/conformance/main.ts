import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { makeProfile } from '../../e2e/support/profile'
import { projectDir } from '../setup/commands'
import { feedSuite } from './feeds'
import { gofeedSuite } from './gofeed'
import { listingSuite } from './listings'
import { qbittorrentSuite } from './qbittorrent'
import { rssFilterSuite } from './rss-filter'
import { ruleSuite } from './rules'
import { nameSuite, titleSuite } from './titles'

const SUITES = [
  feedSuite('torrent-feeds'),
  feedSuite('feeds'),
  listingSuite,
  titleSuite,
  nameSuite,
  ruleSuite,
  qbittorrentSuite,
  rssFilterSuite,
  gofeedSuite,
]

// The cases are other people's files, so they are kept beside the checkout and not in it.
const casesDir = resolve(projectDir, process.env.WEIR_CASES ?? '../shared/cases')
if (!existsSync(casesDir)) throw new Error(`There are no cases at ${casesDir}. Set WEIR_CASES to their folder.`)

const [only = ''] = process.argv.slice(2)
for (const suite of SUITES.filter(({ name }) => name.includes(only))) {
  const profile = await makeProfile()
  const { total, failures } = await suite.run(casesDir, profile).finally(profile.close)
  const share = (total - failures.length) / total
  console.log(
    `${suite.name}: ${total - failures.length} of ${total} right (${(share * 100).toFixed(1)}%, target ${suite.target * 100}%)`,
  )
  for (const failure of failures) console.log(`  ${failure}`)
  if (!(share >= suite.target)) process.exitCode = 1
}
