import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { MAX_ARTICLES_PER_FEED } from '../../shared/model/article'
import { rss } from '../support/feed-xml'
import { startInbox } from '../support/inbox'
import { makeProfile } from '../support/profile'
import { startRealClient } from '../support/real-clients'
import { startServe } from '../support/serve'
import { startSite } from '../support/site'
import { stopProcess } from '../support/stop-process'
import { bytes, startSwarm } from '../support/swarm'
import { until } from '../support/until'
import { dice, isFull } from './depth'
import { lengthenHistory } from './long-history'

const KILLS = isFull ? 200 : 12

test(`after ${KILLS} kills every episode is added and told once, read marks are kept and the files are whole`, async () => {
  const parts = await Promise.all([
    makeProfile(),
    startSite(),
    startSwarm(),
    startRealClient('qbittorrent'),
    startInbox(),
  ])
  onTestFinished(() => Promise.all(parts.map((part) => part.close())), 120_000)
  const [profile, site, swarm, box, inbox] = parts
  const roll = dice()
  const feeds = { '/a.xml': [], '/b.xml': [] }
  const publish = () => {
    for (const [path, items] of Object.entries(feeds)) site.serve(path, rss(path, items))
  }
  publish()
  let served = await startServe(profile)
  await served.call('clients.add', { client: box.draft })
  await served.call('notices.add', { target: { name: 'hook', type: 'webhook', url: inbox.url('/') } })
  await served.call('settings.set', { changes: { autoDownload: true, maxActiveSeeds: 2 } })
  await served.call('rules.add', { rule: { name: 'Here', mustContain: 'reef', smartFilter: true } })
  await served.call('rules.add', {
    rule: { name: 'There', mustContain: 'moss', smartFilter: true, client: box.draft.name },
  })
  for (const path of Object.keys(feeds)) await served.call('feeds.add', { feed: { url: site.url(path) } })

  const wanted = []
  let marksChecked = 0
  const states = new Set()
  const lastBeforeKill = new Set()
  for (let round = 1; round <= KILLS; round++) {
    // Each episode comes as a link or a magnet, is listed in both feeds, and has a rival that must not be taken as well.
    const isHandedOver = roll() < 0.3
    const name = `${isHandedOver ? 'Moss' : 'Reef'}.S01E${round}.1080p.mkv`
    const content = bytes(200_000 + Math.floor(roll() * 6_000_000), round)
    const { infoHash, torrent, magnet } = await swarm.seed(name, content)
    site.serve(`/${round}.torrent`, torrent)
    const item = { title: name, guid: name, torrent: roll() < 0.5 ? magnet : site.url(`/${round}.torrent`) }
    const rival = { title: name.replace('1080p', '720p'), guid: `rival ${round}`, torrent: site.url('/rival.torrent') }
    // A long text has the feed's journal folded in by this round's refresh.
    const description = `About ${round}. `.repeat(round % 3 === 0 && round < 60 ? 25_000 : 1).trim()
    feeds['/a.xml'].unshift({ title: `Notice ${round}`, guid: String(round), description }, rival, item)
    feeds['/b.xml'].unshift(item)
    wanted.push({
      name,
      infoHash,
      size: content.length,
      round,
      dir: isHandedOver ? box.downloadDir : profile.downloadDir,
    })
    publish()

    const [notice] = await served.call('articles.list', { query: { filter: 'notice', unreadOnly: true }, limit: 1 })
    if (notice) await served.call('articles.mark', { ids: [notice.id], read: true })
    const markedAt = performance.now()
    served.call('feeds.refresh', {}).catch(() => {})
    // Mostly early, where refreshing and taking are; sometimes late, where downloading is.
    await sleep(roll() ** 2 * 1600)
    const isMarkOld = notice && performance.now() - markedAt > 1000
    await stopProcess(served.process, 'SIGKILL')
    lastBeforeKill.add(inbox.taken.at(-1)?.body.id)
    // The webhook is away for some lives, so that kills also fall on waiting notices.
    inbox.misbehave = round % 4 === 1 ? (response) => response.writeHead(500).end() : null

    // The next round's take then has the history compacted.
    if (round % 3 === 1) await lengthenHistory(profile.configDir, 998)

    served = await startServe(profile)
    if (isMarkOld) {
      expect(await served.call('articles.get', { id: notice.id })).toMatchObject({ read: true })
      marksChecked++
    }
    const [take] = (await served.call('history.page', { filter: name })).rows
    states.add(take ? (take.finishedAt ? 'finished' : take.status) : 'unseen')
  }

  await served.call('feeds.refresh', {})
  const unfinished = async () => {
    const transfers = await served.call('transfers.list', {})
    const all = wanted.map(({ name, infoHash }) => transfers.find((one) => one.infoHash === infoHash) ?? { name })
    return all.filter(({ progress }) => progress !== 1)
  }
  await expect.poll(unfinished, { timeout: 300_000, interval: 250 }).toEqual([])
  expect(await served.call('transfers.list', {})).toHaveLength(KILLS)

  const { rows } = await served.call('history.page', {})
  expect(
    rows
      .filter(({ status }) => status !== 'duplicate')
      .map(({ title, status }) => `${title} ${status}`)
      .sort(),
  ).toEqual(wanted.map(({ name }) => `${name} added`).sort())
  for (const { name, size, round, dir } of wanted) {
    await until(async () => (await readFile(join(dir, name))).equals(bytes(size, round)), `${name} to be whole`)
  }
  expect([...(await readdir(profile.downloadDir)), ...(await readdir(box.downloadDir))]).toHaveLength(KILLS)
  inbox.misbehave = null
  const told = async () => {
    await served.call('notices.flush', { retry: true })
    const byId = new Map(inbox.taken.map(({ body }) => [body.id, `${body.event} ${body.title}`]))
    return [...byId.values()].filter((line) => /^(added|finished)/.test(line)).sort()
  }
  await expect
    .poll(told, { timeout: 30_000 })
    .toEqual(wanted.flatMap(({ name }) => [`added ${name}`, `finished ${name}`]).sort())
  // Only a notice whose answer a kill cut off may come again, and it keeps its id.
  const ids = inbox.taken.map(({ body }) => body.id)
  expect(ids.filter((id, at) => ids.indexOf(id) < at && !lastBeforeKill.has(id))).toEqual([])
  const stillStored = feeds['/a.xml'].slice(0, MAX_ARTICLES_PER_FEED)
  const notices = await served.call('articles.list', { query: { filter: 'notice' } })
  expect(notices.map(({ text }) => text.split('.')[0]).sort()).toEqual(
    stillStored.flatMap(({ description }) => description?.split('.')[0] ?? []).sort(),
  )
  expect(await readdir(join(profile.configDir, 'rss', 'history'))).toContain('00001.jsonl')
  expect(marksChecked, 'some kills to fall a second after a read mark').toBeGreaterThan(0)
  expect((await served.call('log.list', {})).filter(({ message }) => /damaged|missing/.test(message))).toEqual([])
  expect(states.size, 'the kills to fall at different stages').toBeGreaterThan(1)
}, 3_600_000)
