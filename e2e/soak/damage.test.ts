import { once } from 'node:events'
import { statSync } from 'node:fs'
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startCore } from '../support/core'
import { makeProfile } from '../support/profile'
import { stageShow } from '../support/show'
import { startSwarm } from '../support/swarm'
import { until } from '../support/until'
import { dice, isFull } from './depth'
import { lengthenHistory } from './long-history'

const DAMAGE = {
  emptied: () => '',
  'cut short': (bytes) => bytes.subarray(0, bytes.length >> 1),
  'filled with NULs': (bytes) => Buffer.alloc(bytes.length),
}

test('whichever stored file is damaged, nothing is lost or taken twice and the downloads finish', async () => {
  const [core, swarm] = await Promise.all([startCore(), startSwarm()])
  onTestFinished(swarm.close)
  const { configDir, downloadDir, dir } = core.profile
  const show = await stageShow(core.site, swarm)
  await core.call('feeds.add', { feed: { url: show.feedUrl } })
  await core.addRule({ mustContain: 'amber 1080p', smartFilter: true })
  await core.call('settings.set', { changes: { maxActiveSeeds: 3 } })
  show.release()
  await core.refresh()
  await core.restart(() => lengthenHistory(configDir, 1000))
  core.weir.services.history.compactIfDue()
  await core.weir.services.history.idle()
  const state = async () => {
    const [settings, rules, articles] = await Promise.all(
      ['settings.get', 'rules.list', 'articles.list'].map((name) => core.call(name, {})),
    )
    return {
      settings,
      rules,
      articles: articles.map(({ id, read, downloaded }) => [id, read, downloaded]),
      added: await core.added(),
    }
  }
  const before = await state()
  const saved = join(dir, 'saved')
  await core.restart(() => cp(configDir, saved, { recursive: true }))
  const files = (await readdir(saved, { recursive: true }))
    .filter((name) => statSync(join(saved, name)).isFile())
    .sort()
  for (const kind of [/articles.\w+\.jsonl$/, /outlines/, /history.00000\.jsonl$/, /00000\.index$/])
    expect(files).toContainEqual(expect.stringMatching(kind))
  const roll = dice()

  for (const file of files) {
    const kinds = Object.keys(DAMAGE)
    for (const kind of isFull ? kinds : [kinds[Math.floor(roll() * kinds.length)]]) {
      await core.restart(async () => {
        await Promise.all([configDir, downloadDir].map((folder) => rm(folder, { recursive: true, force: true })))
        await cp(saved, configDir, { recursive: true })
        await writeFile(join(configDir, file), DAMAGE[kind](await readFile(join(saved, file))))
      })
      core.weir.start()
      await core.refresh()
      expect(await state(), `${file} ${kind}`).toEqual(before)
      await until(() => show.isDownloaded(core.profile), `the files, with ${file} ${kind}`)
    }
  }
}, 900_000)

test('of several servers started at once, on a lock that a crash left, exactly one runs', async () => {
  const profile = await makeProfile()
  onTestFinished(profile.close)
  for (let round = 0; round < (isFull ? 15 : 2); round++) {
    const servers = Array.from({ length: 4 }, () => profile.spawn('serve'))
    const outcomes = await Promise.all(
      servers.map((server) =>
        Promise.race([once(server.stdout, 'data').then(() => 'runs'), once(server, 'exit').then(([code]) => code)]),
      ),
    )
    expect(outcomes.toSorted()).toEqual([1, 1, 1, 'runs'])
    const winner = servers[outcomes.indexOf('runs')]
    winner.kill('SIGKILL')
    await once(winner, 'exit')
  }
}, 300_000)
