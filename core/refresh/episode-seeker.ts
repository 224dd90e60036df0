import type { Article } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'
import type { Place } from '../../shared/model/show'
import type { ShowSearch } from '../../shared/model/show-view'
import type { Take } from '../../shared/model/take'
import { readsFeed } from '../../shared/rules/compile'
import { namePlace } from '../../shared/rules/shows/place'
import { type EpisodeProgress, progressOf } from '../../shared/rules/shows/progress'
import { isQuiet } from '../../shared/rules/shows/show-words'
import type { Standing } from '../../shared/rules/shows/standing'
import { formatDay, formatMoment } from '../../shared/util/dates'
import { messageOf } from '../../shared/util/errors'
import { maskSecrets } from '../../shared/util/secrets'
import { plural } from '../../shared/util/units'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import type { Result, SearchResults } from '../articles/search-results'
import type { EventLog } from '../platform/event-log'
import type { Events } from '../platform/events'
import { KeyedSerial } from '../platform/serial'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { Storage } from '../platform/storage/json-file'
import type { FeedArticles } from '../rules/feed-articles'
import type { Runner } from '../rules/runner'
import { releasesOf } from '../rules/shows/show-views'
import type { Tracked, TrackedShows } from '../rules/shows/tracked-shows'
import type { Query } from '../sources/source'
import { queriesFor } from './episode-queries'
import { SearchSchedule } from './search-schedule'
import type { Searcher } from './searcher'
import { unreadSince } from './unread-since'

/** Stands among a search's episodes for whatever may have come after the newest that is known. */
const LATER = 'later'

interface Needs {
  trackedShows: TrackedShows
  runner: Runner
  searcher: Searcher
  searchResults: SearchResults
  feeds: FeedStore
  articles: ArticleStore
  settings: SettingsStore
  storage: Storage
  closing: AbortSignal
  events: Events
  log: EventLog
}

interface Seeking {
  /** The user asked, so the search need not be due, and auto-download need not be on. */
  byHand: boolean
  /** From when on a feed may have listed releases that were never seen. */
  awaySince?: number
  /** No other episode is looked for. */
  only?: Place
}

interface Wants {
  episodes: EpisodeProgress[]
  /** There may be episodes after the newest that is known. */
  isOpenEnded: boolean
}

const isDated = ({ start }: Standing): boolean => Boolean(start?.date)

/** Looks for the episodes that a show is missing: among the stored articles, then by searching, then in packs. */
export class EpisodeSeeker {
  readonly #with: Needs
  readonly #schedule: SearchSchedule
  readonly #turns = new KeyedSerial()
  readonly #searching = new Set<string>()
  #awaySince: number | undefined

  constructor(needs: Needs) {
    this.#with = needs
    this.#schedule = new SearchSchedule(needs.storage)
  }

  /** Told of each feed that has answered, as it was before. */
  noteRefresh(feed: Feed, fresh: Article[]): void {
    const since = unreadSince(feed, fresh, () => this.#with.articles.of(feed.id).dates)
    if (since !== null) this.#awaySince = Math.min(since, this.#awaySince ?? since)
  }

  /** Does what is due for every followed show, unless auto-download is off. */
  async seekDue(): Promise<void> {
    const { trackedShows, settings } = this.#with
    if (!settings.current.autoDownload) return
    const awaySince = this.#awaySince
    this.#awaySince = undefined
    const shows = trackedShows.followed().filter(({ compiled }) => compiled.rule.enabled && !compiled.rule.notifyOnly)
    const standings = await trackedShows.standingsOf(shows, { found: shows.flatMap(({ id }) => this.foundFor(id)) })
    for (const [at, show] of shows.entries()) {
      const { episodes, isOpenEnded } = this.#wantsOf(show, standings[at] as Standing, { byHand: false, awaySince })
      if (episodes.length > 0 || isOpenEnded) await this.seek(show, { byHand: false, awaySince })
    }
  }

  seek(show: Tracked, occasion: Seeking): Promise<ShowSearch> {
    return this.#turns.run(show.id, async () => {
      const takes: Take[] = []
      const look = async (fillsGaps: boolean): Promise<Standing> => {
        takes.push(...(await this.#lookThrough(show, { ...occasion, fillsGaps })))
        return this.#with.trackedShows.standingOf(show, this.foundFor(show.id))
      }
      const problems = await this.#search(show, await look(false), occasion, () => look(false))
      await look(true)
      return {
        searched: problems ? 1 : 0,
        added: new Set(takes.filter(({ status }) => status === 'added')).size,
        problems: problems ?? [],
      }
    })
  }

  idle(): Promise<void> {
    return this.#turns.idle()
  }

  isSearching(showId: string): boolean {
    return this.#searching.has(showId)
  }

  foundFor(showId: string): FeedArticles[] {
    return Array.from(this.#with.searchResults.ofShow(showId) ?? [], ([feedId, { articles }]) => ({ feedId, articles }))
  }

  describe(show: Tracked): string {
    const last = this.#schedule.lastOf(show.id)
    if (this.#feedsFor(show).length === 0) return 'None of its feeds can be searched.'
    const isAutomatic = this.#with.settings.current.autoDownload && show.compiled.rule.follow !== null
    if (!last)
      return isAutomatic ? 'It will be searched for after the next refresh.' : 'It is searched for only when you ask.'
    const again = isAutomatic ? `; again ${formatDay(Math.max(this.#schedule.nextAfter(last), Date.now()))}` : ''
    return `${last.hasFailed ? 'Could not search' : 'Searched'} ${plural(last.feeds.length, 'feed')} ${formatMoment(last.at)}${again}.`
  }

  #feedsFor({ compiled }: Tracked): Feed[] {
    const { searcher, feeds } = this.#with
    return searcher.searchable(feeds.all.filter((feed) => readsFeed(compiled.rule, feed)))
  }

  #wantsOf({ id, compiled }: Tracked, standing: Standing, { byHand, awaySince, only }: Seeking): Wants {
    const now = Date.now()
    const progress = progressOf(standing, now)
    const episodes = progress.episodes.filter(({ isWanted, state }) => isWanted || (byHand && state === 'missing'))
    if (only)
      return {
        episodes: standing.held.at(only).length > 0 ? [] : [{ ...only, state: 'missing', take: null, isWanted: true }],
        isOpenEnded: false,
      }
    const { follow } = compiled.rule
    const isUnbegun = follow !== null && progress.episodes.length === 0 && !this.#schedule.lastOf(id)
    // Dates leave no gap that shows, so a newer episode is no sign that none was lost before it.
    const mayHaveAired =
      awaySince !== undefined &&
      !isQuiet(progress, awaySince) &&
      (isDated(standing) || (progress.rhythm?.expectedAt ?? 0) <= now)
    const isLate = episodes.some(({ state }) => state === 'late')
    return {
      episodes,
      isOpenEnded: isLate || isUnbegun || (follow !== null && (byHand ? episodes.length === 0 : mayHaveAired)),
    }
  }

  /** A rule that follows nothing is shown only the releases that would fill its gaps. */
  async #lookThrough(show: Tracked, occasion: Seeking & { fillsGaps: boolean }): Promise<Take[]> {
    const { trackedShows, runner, searchResults, searcher } = this.#with
    const standing = await trackedShows.standingOf(show, this.foundFor(show.id))
    const { rule } = show.compiled
    const gaps = rule.follow && !occasion.only ? null : this.#wantsOf(show, standing, occasion).episodes
    const articles = gaps
      ? [...new Set(gaps.flatMap((gap) => releasesOf(standing, gap)))]
      : trackedShows.articlesFor(standing, this.foundFor(show.id))
    const bodies = new Map(
      articles.flatMap(({ id }) => {
        const body = searchResults.find(id)?.body
        return body ? [[id, body] as const] : []
      }),
    )
    const takes = await runner.lookThrough([rule.id], articles, {
      byHand: occasion.byHand,
      fillsGaps: occasion.fillsGaps,
      bodies,
    })
    await searcher.keep(takes.flatMap(({ status, articleId }) => (status === 'waiting' ? [] : (articleId ?? []))))
    await runner.settled()
    return takes
  }

  /** Gives what went wrong, or null if no search was due. */
  async #search(
    show: Tracked,
    first: Standing,
    occasion: Seeking,
    look: () => Promise<Standing>,
  ): Promise<string[] | null> {
    const { trackedShows, events, closing } = this.#with
    const { episodes, isOpenEnded } = this.#wantsOf(show, first, occasion)
    const feeds = new Set(this.#feedsFor(show))
    const record = {
      showId: show.id,
      // A late episode that the next one shows to be a gap is searched for afresh.
      wanted: [
        ...episodes.map((one) => namePlace(one) + (one.state === 'late' ? ' late' : '')),
        ...(isOpenEnded ? [LATER] : []),
      ],
      feeds: Array.from(feeds, ({ id }) => id),
    }
    const isDue =
      occasion.byHand ||
      (occasion.awaySince !== undefined && isOpenEnded && (episodes.length === 0 || isDated(first))) ||
      this.#schedule.isDue(show.id, record.wanted, record.feeds, Date.now())
    if (feeds.size === 0 || record.wanted.length === 0 || !isDue) return null

    const problems: string[] = []
    this.#searching.add(show.id)
    events.changed('shows')
    try {
      let wanted = episodes
      for (const [at, query] of queriesFor(first, episodes, isOpenEnded).entries()) {
        const names = new Set(wanted.map(namePlace))
        if (at > 0 && !(query.places ?? wanted).some((place) => names.has(namePlace(place)))) continue
        await Promise.all(
          Array.from(feeds, (feed) =>
            this.#ask(show, feed, query).catch(
              (error) => feeds.delete(feed) && problems.push(`${feed.name}: ${maskSecrets(messageOf(error))}`),
            ),
          ),
        )
        closing.throwIfAborted()
        wanted = this.#wantsOf(show, await look(), occasion).episodes
      }
      // What the search itself brought to light has been searched for too, unless it lies in another season.
      const seasons = new Set([...episodes, ...(isOpenEnded ? wanted.slice(-1) : [])].map(({ season }) => season))
      const covered = wanted.filter(({ season }) => seasons.has(season))
      const isStillOpen = isOpenEnded || covered.some(({ state }) => state === 'late')
      const searchedFor = [...new Set([...record.wanted, ...covered.map(namePlace), ...(isStillOpen ? [LATER] : [])])]
      await this.#schedule.note(
        { ...record, wanted: searchedFor, hasFailed: feeds.size === 0 },
        new Set(trackedShows.followed().map(({ id }) => id)),
      )
    } finally {
      this.#searching.delete(show.id)
      events.changed('shows')
    }
    for (const problem of problems) this.#with.log.warn(`Could not search for ${show.name}. ${problem}`)
    return problems
  }

  async #ask(show: Tracked, feed: Feed, query: Query): Promise<void> {
    const { searcher, searchResults, closing } = this.#with
    let found: Result[] = []
    try {
      for await (found of searcher.resultsFrom(feed, query, closing));
    } finally {
      searchResults.addForShow(show.id, feed.id, found)
    }
  }
}
