import { join } from 'node:path'
import { nodeHost } from '../../core/app/node-host'
import { openWeir, type Weir } from '../../core/app/weir'
import { makeProfile } from '../../e2e/support/profile'
import { projectDir } from '../../scripts/setup/commands'
import { DAY } from '../../shared/util/units'
import { truthAbout } from './answers'
import { takeOverClock } from './clock'
import { visits } from './invent'
import type { Request, Season } from './model'
import { startInstantClient, startWatchFolder } from './receivers'
import { startTrackers } from './trackers'

export interface Play {
  everyHours: number
  /** Each question is answered truthfully when it is asked. Otherwise none is answered. */
  answers?: boolean
  /** The clock stays after the season's end, so that every date is in the past. */
  stillClock?: boolean
  watchFolder?: boolean
}

export interface Played {
  requests: Request[]
  questions: string[]
  searches: number
}

async function settle({ call, services }: Weir): Promise<void> {
  await services.showUpkeep.idle()
  await call('rules.settled', {})
}

/** Follows each show when its first release is listed, and from then on only refreshes. */
export async function playToWeir(
  season: Season,
  { everyHours, answers, stillClock, watchFolder }: Play,
): Promise<Played> {
  const [profile, trackers] = await Promise.all([makeProfile(), startTrackers(season)])
  const receiver = await (watchFolder ? startWatchFolder(profile.dir) : startInstantClient())
  const open = (): Promise<Weir> => openWeir({ configDir: profile.configDir, host: nodeHost(join(projectDir, 'dist')) })
  const unfollowed = new Set(season.postings.filter(({ title }) => season.shows.some(({ first }) => first === title)))
  const questions = new Set<string>()
  const clock = takeOverClock()
  clock.set(stillClock ? season.end + 30 * DAY : season.start)
  let weir = await open()

  async function follow(title: string): Promise<void> {
    const article = (await weir.call('articles.list', { query: { filter: title } })).find((one) => one.title === title)
    if (!article) throw new Error(`Weir does not list ${title}`)
    await weir.call('shows.follow', await weir.call('shows.draft', { from: { articleId: article.id } }))
    await settle(weir)
  }

  async function meetQuestions(): Promise<void> {
    const asked = (await weir.call('shows.list', { followedOnly: true, latest: 0 })).flatMap((show) => show.questions)
    for (const { question } of asked) questions.add(question)
    const [first] = asked
    if (!answers || !first) return
    await weir.call('shows.answer', {
      id: first.id,
      yes: truthAbout(season, weir.services.history.get(first.id).reason),
    })
    await settle(weir)
  }

  try {
    await weir.call('clients.add', { client: receiver.draft })
    await weir.call('settings.set', { changes: { autoDownload: true, defaultClient: receiver.draft.name } })
    trackers.moveTo(season.start)
    for (const url of trackers.urls) await weir.call('feeds.add', { feed: { url } })
    let last = season.start
    for (const time of visits(season, everyHours)) {
      const wasOff = last < season.offline.from && time > season.offline.to
      if (wasOff) await weir.close()
      if (!stillClock) clock.set(time)
      if (wasOff) weir = await open()
      trackers.moveTo(time)
      const failed = (await weir.call('feeds.refresh', {})).find(({ error }) => error)
      if (failed) throw new Error(`${failed.name}: ${failed.error}`)
      weir.services.runner.reviewIfDue()
      await settle(weir)
      for (const posting of unfollowed)
        if (posting.at <= time && unfollowed.delete(posting)) await follow(posting.title)
      await meetQuestions()
      await receiver.collect()
      last = time
    }
    const requests = (await receiver.collect()).map(({ infoHash, ticked }) => ({
      posting: trackers.postingOf(infoHash),
      ticked,
    }))
    return { requests, questions: [...questions], searches: trackers.searches() }
  } finally {
    await weir.close().finally(clock.restore)
    await Promise.all([receiver.close(), trackers.close(), profile.close()])
  }
}
