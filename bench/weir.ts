import { readdir, stat, writeFile } from 'node:fs/promises'
import { get } from 'node:http'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { nodeHost } from '../core/app/node-host'
import { openWeir, type Weir } from '../core/app/weir'
import { makeProfile, type Profile } from '../e2e/support/profile'
import { type Served, startServe } from '../e2e/support/serve'
import { stopProcess } from '../e2e/support/stop-process'
import { projectDir } from '../scripts/setup/commands'
import { feedDraftSchema } from '../shared/model/feed'
import { ruleDraftSchema } from '../shared/model/rule'
import { type Course, type Download, type Figures, measureDaily, REST_MS } from './contestant'
import { bytesWrittenBy, idleCpuOf, medianOf, memoryOf, poll, seconds } from './measure'
import { ARTICLES_PER_FEED, type BenchRule } from './workload'

/** Changes a profile while no server runs on it. */
export async function furnish(
  { configDir }: Profile,
  use: (services: Weir['services']) => Promise<unknown>,
): Promise<void> {
  const weir = await openWeir({ configDir, host: nodeHost(join(projectDir, 'dist')) })
  await use(weir.services).finally(weir.close)
}

async function articleFiles({ configDir }: Profile): Promise<string> {
  const dir = join(configDir, 'rss', 'articles')
  return String(await Promise.all((await readdir(dir)).map(async (name) => (await stat(join(dir, name))).mtimeMs)))
}

export interface WeirFigures extends Figures {
  idleCpu: number
  firstMatches: number
  /** An unchanged refresh from a server without validators, and only downloading the same bodies. */
  withoutValidators: [refresh: number, transfer: number]
  /** The bytes that one new article makes it write, until it rests. */
  written: number
}

/** As many at once as Weir asks of one local host. */
function download(urls: string[]): Promise<unknown> {
  return pLimit(6).map(
    urls,
    (url) => new Promise((resolve) => get(url, (answer) => answer.resume().on('end', resolve))),
  )
}

/** Leaves the profile full, for the window to be measured on. */
export async function measureWeir(
  profile: Profile,
  { workload, rules, wordRule, regexRule }: Course,
  { hasRulesThroughout = false } = {},
): Promise<WeirFigures> {
  // Marked as just checked, so that the schedule leaves the first refresh to be timed.
  const drafts = workload.urls.map((url, index) => ({
    ...feedDraftSchema.parse({ url, name: `Feed ${index}` }),
    checkedAt: Date.now(),
  }))
  await furnish(profile, ({ feeds }) => feeds.add(drafts))
  const addRules = (): Promise<void> =>
    furnish(profile, (services) =>
      services.rules.add(rules.map((rule) => ruleDraftSchema.parse({ ...rule, start: 'paused' }))),
    )
  if (hasRulesThroughout) await addRules()
  let served: Served = await startServe(profile)
  const refresh = async (): Promise<void> => {
    const failed = (await served.call('feeds.refresh', {})).find(({ error }) => error)
    if (failed) throw new Error(`${failed.name}: ${failed.error}`)
  }

  const firstRefresh = await seconds(refresh)
  const [files, notModified] = [await articleFiles(profile), workload.notModified()]
  const unchangedRefresh = await medianOf(3, () => seconds(refresh))
  if (workload.notModified() - notModified !== 3 * drafts.length || files !== (await articleFiles(profile))) {
    throw new Error('An unchanged refresh fetched or rewrote something')
  }

  const start = await medianOf(3, async () => {
    await stopProcess(served.process)
    return seconds(async () => {
      served = await startServe(profile)
      const { total } = await served.call('articles.page', { offset: 0, limit: 50 })
      if (total !== drafts.length * ARTICLES_PER_FEED) throw new Error(`Only ${total} articles came back`)
    })
  })

  const countMatches = async (rule: BenchRule): Promise<number> =>
    (await served.call('rules.preview', { rule })).matches
  const matches: number[] = []
  // As with qBittorrent, each rule is asked once before it is timed.
  const firstMatches = await seconds(async () => matches.push(await countMatches(wordRule)))
  matches.push(await countMatches(regexRule))
  const wordSeconds = await medianOf(5, () => seconds(() => countMatches(wordRule)))
  const regexSeconds = await medianOf(5, () => seconds(() => countMatches(regexRule)))
  await refresh()
  await sleep(REST_MS)
  const pid = served.process.pid as number
  const [memory, idleCpu] = [memoryOf(pid), await idleCpuOf(pid)]
  const daily = await measureDaily(workload, pid, () => seconds(refresh))
  workload.sendValidators(false)
  const withoutValidators: WeirFigures['withoutValidators'] = [
    await medianOf(3, () => seconds(refresh)),
    await medianOf(3, () => seconds(() => download(workload.urls))),
  ]
  workload.sendValidators(true)

  await stopProcess(served.process)
  if (!hasRulesThroughout) await addRules()
  served = await startServe(profile)
  await served.call('feeds.list', {})
  const allRules = await seconds(() => served.call('rules.run', {}))
  const added = (await served.call('transfers.list', {})).length
  await stopProcess(served.process)

  served = await startServe(profile)
  const [{ id } = { id: '' }] = await served.call('feeds.list', {})
  workload.advance(1)
  const writtenBefore = bytesWrittenBy(served.process.pid as number)
  const [result] = await served.call('feeds.refresh', { id })
  if (result?.newArticles !== 1) throw new Error('The one new article did not arrive')
  // Long enough for the list of feeds to be saved too.
  await sleep(30_000)
  const written = bytesWrittenBy(served.process.pid as number) - writtenBefore
  await stopProcess(served.process)
  return {
    daily,
    withoutValidators,
    written,
    firstRefresh,
    unchangedRefresh,
    start,
    wordRule: wordSeconds,
    regexRule: regexSeconds,
    memory,
    idleCpu,
    firstMatches,
    allRules,
    matches,
    added,
  }
}

export const downloadWithWeir: Download = async ({ torrent }) => {
  const profile = await makeProfile()
  try {
    const source = join(profile.dir, 'large.torrent')
    await writeFile(source, torrent)
    const { call } = await startServe(profile)
    return await seconds(async () => {
      const { id } = await call('offers.open', { from: { source } })
      await call('offers.accept', { id, placement: await call('offers.place', { choices: {} }) })
      await poll(async () => (await call('transfers.list', {}))[0]?.progress === 1, 50)
    })
  } finally {
    await profile.close()
  }
}
