import type { Topic } from '../../../shared/api/events'
import type { Problem } from '../../../shared/model/problem'
import type { EpisodeState, ShowView } from '../../../shared/model/show-view'
import { describeReason } from '../../../shared/rules/reason-words'
import { namePlace } from '../../../shared/rules/shows/place'
import { groupBy } from '../../../shared/util/collections'
import { DAY, plural } from '../../../shared/util/units'
import type { FeedStore } from '../../articles/feed-store'
import type { ClientStore } from '../../downloads/clients/client-store'
import type { Clients } from '../../downloads/clients/clients'
import type { BuiltIn } from '../../downloads/engine/built-in'
import type { TransferStore } from '../../downloads/transfers/transfer-store'
import type { Transfers } from '../../downloads/transfers/transfers'
import { isLoginFailure } from '../../platform/fetch/not-a-feed'
import { digest } from '../../platform/ids'
import type { ShowViews } from '../../rules/shows/show-views'
import type { TrackedShows } from '../../rules/shows/tracked-shows'
import type { History } from '../../takes/history'
import type { Library } from '../library/library'
import { keysOfTake } from './feed-keys'
import type { TargetStore } from './target-store'

/** This many failures in a row are no blip. */
const LASTING_FAILURES = 3
const LASTING_SEND_FAILURES = 5
const GIVEN_UP_LISTED_MS = DAY
const NAMED_EPISODES = 3

export interface Watched {
  feeds: FeedStore
  clientStore: ClientStore
  clients: Clients
  engine: BuiltIn
  transfers: Transfers
  transferStore: TransferStore
  history: History
  trackedShows: TrackedShows
  showViews: ShowViews
  library: Library
  targets: TargetStore
}

export interface Finder {
  /** A change in one of these may change what it finds. */
  topics: Topic[]
  find(watched: Watched): Problem[] | Promise<Problem[]>
}

function keysOfTransfer({ transferStore, history }: Watched, infoHash: string): string[] {
  const take = history.find(transferStore.find(infoHash)?.takeId ?? '')
  return take ? keysOfTake(take) : []
}

function inFeeds({ feeds }: Watched): Problem[] {
  return feeds.all.flatMap(({ id, name, enabled, error, failures }) => {
    if (!enabled || !error) return []
    const code = isLoginFailure(error) ? 'feed-login' : 'feed-failing'
    return { code, subjectId: id, name, detail: error, isLasting: failures >= LASTING_FAILURES }
  })
}

function inClients({ clientStore, clients }: Watched): Problem[] {
  return clientStore.all.flatMap((client) => {
    const [{ name, isLockedOut }, detail] = [client, clients.problemOf(client)]
    return detail ? { code: isLockedOut ? 'client-login' : 'client-down', subjectId: name, name, detail } : []
  })
}

/** What many transfers wait for is one problem, however many they are: the VPN, disk space, or their client. */
async function inTransfers(watched: Watched): Promise<Problem[]> {
  const route = await watched.engine.findRouteProblem()
  const shared = new Set([route, ...inClients(watched).map(({ detail }) => detail)])
  const transfers = watched.transfers.list()
  const found = transfers.flatMap(({ infoHash, name, state, message, shortage }): Problem | [] => {
    if ((state !== 'error' && state !== 'waiting') || !message || shortage || shared.has(message)) return []
    const code = state === 'error' ? 'transfer-stopped' : 'transfer-waiting'
    return { code, subjectId: infoHash, name, detail: message, ownKeys: keysOfTransfer(watched, infoHash) }
  })
  if (route) found.push({ code: 'vpn-down', subjectId: '', name: '', detail: route })
  const [short, ...others] = transfers.filter(({ shortage }) => shortage)
  const more = others.length > 0 ? `. ${plural(others.length, 'other download waits', 'other downloads wait')} too` : ''
  if (short)
    found.push({
      code: 'low-disk',
      subjectId: '',
      name: '',
      detail: `${short.name}. ${short.message}${more}`,
      ownKeys: keysOfTransfer(watched, short.infoHash),
    })
  return found
}

/** Takes that fail for one reason are one problem. */
function inTakes({ history }: Watched): Problem[] {
  const since = Date.now() - GIVEN_UP_LISTED_MS
  const failed = history.where(({ status, isOpen, updatedAt }) => status === 'failed' && (isOpen || updatedAt > since))
  return Array.from(groupBy(failed, ({ reason }) => describeReason(reason))).flatMap(([detail, [first, ...others]]) => {
    if (!first) return []
    const name = others.length > 0 ? plural(others.length + 1, 'download') : first.article.title
    return { code: 'take-failed', subjectId: first.id, name, detail, ownKeys: keysOfTake(first) }
  })
}

/** Downloads that are left out for one reason are one problem. */
function inLibrary(watched: Watched): Problem[] {
  const left = watched.library.list(true).filter(({ needsYou }) => needsYou)
  return Array.from(
    groupBy(left, ({ reason }) => reason ?? ''),
    ([detail, own]) => {
      const titles = [...new Set(own.map(({ title }) => title))]
      const name = `${titles[0]}${titles.length > 1 ? `, with ${plural(titles.length - 1, 'other')},` : ''}`
      return {
        code: 'not-placed',
        subjectId: digest(detail),
        name,
        detail,
        ownKeys: keysOfTransfer(watched, own[0]?.infoHash ?? ''),
      }
    },
  )
}

function inShow({ id, name, status, needsYou, isFollowed, questions, episodes }: ShowView): Problem[] {
  function about(state: EpisodeState | 'stuck', code: Problem['code']): Problem[] {
    const those = isFollowed ? episodes.filter((episode) => (episode.isStuck ? 'stuck' : episode.state) === state) : []
    if (those.length === 0) return []
    const parts = those.map(namePlace)
    const named = `${parts.length > 1 ? 'Episodes' : 'Episode'} ${new Intl.ListFormat('en-GB').format(parts)}`
    const which = parts.length > NAMED_EPISODES ? plural(parts.length, 'episode') : named
    return [{ code, subjectId: id, name, detail: `${which} ${parts.length > 1 ? 'are' : 'is'} ${state}`, parts }]
  }
  const asked = questions.map(({ question }) => question)
  const question: Problem = { code: 'show-question', subjectId: id, name, detail: asked.join(' '), parts: asked }
  if (!needsYou) return []
  const found = [
    ...(asked.length > 0 ? [question] : []),
    ...about('missing', 'episode-missing'),
    ...about('late', 'episode-late'),
    ...about('stuck', 'episode-stuck'),
  ]
  // What is left is a follow whose start does not fit the show.
  return found.length > 0 ? found : [{ code: 'episode-stuck', subjectId: id, name, detail: status }]
}

async function inShows({ trackedShows, showViews }: Watched): Promise<Problem[]> {
  const shows = trackedShows.mayNeedUser()
  return shows.length > 0 ? (await showViews.of(shows)).flatMap(inShow) : []
}

function inTargets({ targets }: Watched): Problem[] {
  return targets.all.flatMap(({ id, name, failure }) => {
    if (!failure) return []
    const { reason, count, next } = failure
    const isStopped = next === 'stop'
    const detail = isStopped ? `${reason}. Nothing is sent until it is edited or tested` : reason
    return {
      code: 'target-failing',
      subjectId: id,
      name,
      detail,
      isLasting: isStopped || count >= LASTING_SEND_FAILURES,
    }
  })
}

/** A new kind of problem needs a line in `PROBLEM_KINDS` and a finder here. */
export const FINDERS: Finder[] = [
  { topics: ['feeds'], find: inFeeds },
  { topics: ['clients', 'transfers'], find: inClients },
  { topics: ['transfers', 'settings'], find: inTransfers },
  { topics: ['history'], find: inTakes },
  { topics: ['shows', 'history', 'rules'], find: inShows },
  { topics: ['library', 'history'], find: inLibrary },
  { topics: ['notices'], find: inTargets },
]
