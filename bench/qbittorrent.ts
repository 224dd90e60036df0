import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { PASSWORD, type RealClient, startRealClient, USER } from '../e2e/support/real-clients'
import { type Course, type Download, type Figures, measureDaily, REST_MS } from './contestant'
import { lastBusy, medianOf, memoryOf, poll, seconds } from './measure'
import { ARTICLES_PER_FEED, type BenchRule } from './workload'

type WebApi = <Answer = unknown>(path: string, fields?: Record<string, unknown>) => Promise<Answer>

/** node:http, because fetch would ask for gzip and bill qBittorrent for the compression. */
export async function signIn({ draft }: RealClient): Promise<WebApi> {
  let cookie = ''
  const api: WebApi = (path, fields = {}) =>
    new Promise((resolve, reject) => {
      const pairs = Object.entries(fields).map(([name, value]) => [
        name,
        typeof value === 'object' ? JSON.stringify(value) : String(value),
      ])
      const headers = { 'content-type': 'application/x-www-form-urlencoded', cookie }
      request(`${draft.url}/api/v2/${path}`, { method: 'POST', headers, agent: false }, async (response) => {
        cookie = response.headers['set-cookie']?.[0]?.split(';')[0] ?? cookie
        const body = await text(response)
        if (response.statusCode !== 200) reject(new Error(`${path} answered ${response.statusCode}: ${body}`))
        else resolve(response.headers['content-type']?.includes('json') ? JSON.parse(body) : body)
      })
        .on('error', reject)
        .end(String(new URLSearchParams(pairs)))
    })
  await api('auth/login', { username: USER, password: PASSWORD })
  return api
}

/** Until its log says that every feed is updated. It writes them to disk later, which is not counted. */
export async function timeRefresh(api: WebApi, feeds: number, everyMs = 50): Promise<number> {
  let lastId = (await api<{ id: number }[]>('log/main')).at(-1)?.id
  let updated = 0
  return seconds(async () => {
    await api('rss/refreshItem', { itemPath: '' })
    await poll(async () => {
      for (const { id, message } of await api<{ id: number; message: string }[]>('log/main', {
        last_known_id: lastId,
      })) {
        lastId = id
        if (/Failed to (download|parse) RSS/.test(message)) throw new Error(message)
        if (/updated\. Added \d+ new/.test(message)) updated++
      }
      return updated >= feeds
    }, everyMs)
  })
}

/** `share` of the rules are run, and their time is scaled up to all of them. */
export async function measureQbittorrent(
  { workload, rules, wordRule, regexRule }: Course,
  share: number,
): Promise<Figures> {
  const client = await startRealClient('qbittorrent')
  try {
    let api = await signIn(client)
    const setRule = ({ name, ...rule }: BenchRule, enabled: boolean): Promise<unknown> =>
      api('rss/setRule', {
        ruleName: name,
        ruleDef: { ...rule, enabled, addPaused: true, affectedFeeds: workload.urls },
      })
    const countMatches = async ({ name }: BenchRule): Promise<number> =>
      Object.values(await api<Record<string, string[]>>('rss/matchingArticles', { ruleName: name })).flat().length

    // It keeps 50 articles a feed by default, which would be a tenth of the work.
    await api('app/setPreferences', { json: { rss_max_articles_per_feed: ARTICLES_PER_FEED } })
    for (const [index, url] of workload.urls.entries()) await api('rss/addFeed', { url, path: `Feed ${index}` })
    const firstRefresh = await timeRefresh(api, workload.urls.length)
    const unchangedRefresh = await medianOf(3, async () => {
      await sleep(6000)
      return timeRefresh(api, workload.urls.length)
    })

    await Promise.all([setRule(wordRule, false), setRule(regexRule, false)])
    const matches = [await countMatches(wordRule), await countMatches(regexRule)]
    const wordSeconds = await medianOf(5, () => seconds(() => countMatches(wordRule)))
    const regexSeconds = await medianOf(5, () => seconds(() => countMatches(regexRule)))

    // Its quickest proof that the articles are there is a regular expression's matches, whose own time is taken off.
    const start = await medianOf(3, async () => {
      await client.stop('SIGTERM')
      const total = await seconds(async () => {
        await client.start()
        api = await signIn(client)
        await poll(async () => (await countMatches(regexRule)) === matches[1], 100)
      })
      return total - regexSeconds
    })
    await countMatches(wordRule)
    await sleep(REST_MS)
    const memory = memoryOf(client.pid())
    const daily = await measureDaily(workload, client.pid(), () => timeRefresh(api, workload.urls.length))

    for (const rule of rules.slice(0, rules.length * share)) await setRule(rule, true)
    const startedAt = performance.now()
    await api('app/setPreferences', { json: { rss_auto_downloading_enabled: true } })
    const allRules = ((await lastBusy(client.pid())) - startedAt) / 1000 / share
    const added = (await api<unknown[]>('torrents/info')).length
    return {
      firstRefresh,
      unchangedRefresh,
      daily,
      start,
      wordRule: wordSeconds,
      regexRule: regexSeconds,
      memory,
      allRules,
      matches,
      added,
    }
  } finally {
    await client.close()
  }
}

export function downloadWithQbittorrent(url: string): Download {
  return async () => {
    const client = await startRealClient('qbittorrent')
    try {
      const api = await signIn(client)
      // Otherwise it looks at its torrents only every 1.5 s, and would be charged for the wait.
      await api('app/setPreferences', { json: { refresh_interval: 50 } })
      return await seconds(async () => {
        await api('torrents/add', { urls: url })
        await poll(async () => (await api<{ progress: number }[]>('torrents/info'))[0]?.progress === 1, 50)
      })
    } finally {
      await client.close()
    }
  }
}
