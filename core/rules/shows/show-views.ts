import { setImmediate } from 'node:timers/promises'
import type { Article } from '../../../shared/model/article'
import { because } from '../../../shared/model/reason'
import type { Place } from '../../../shared/model/show'
import type { EpisodeDetails, EpisodeView, ShowQuestion, ShowView } from '../../../shared/model/show-view'
import type { Take } from '../../../shared/model/take'
import { describeTake } from '../../../shared/model/take-words'
import { episodeIn } from '../../../shared/rules/conditions'
import { describeReason } from '../../../shared/rules/reason-words'
import { describeFollow } from '../../../shared/rules/shows/follow-conditions'
import { namePlace } from '../../../shared/rules/shows/place'
import { type EpisodeProgress, type Progress, progressOf } from '../../../shared/rules/shows/progress'
import {
  describeProgress,
  describeRhythm,
  isQuiet,
  questionOf,
  whyNoSuchCount,
} from '../../../shared/rules/shows/show-words'
import type { Standing } from '../../../shared/rules/shows/standing'
import { formatDay } from '../../../shared/util/dates'
import { isoOrNull } from '../../../shared/util/units'
import type { History } from '../../takes/history'
import type { Explainer } from '../explainer'
import type { FeedArticles } from '../feed-articles'
import { articleOf } from '../planning'
import type { RuleStore } from '../rule-store'
import type { Tracked, TrackedShows } from './tracked-shows'

const MAX_RELEASES = 100
/** A show's view reads all its takes, so a long list is made a few at a time, between other work. */
const SHOWS_AT_ONCE = 5

/** What the views say of the searches for missing episodes. */
export interface Searches {
  isSearching(showId: string): boolean
  foundFor(showId: string): FeedArticles[]
  /** When it was last searched for and will be again, or why it is not. */
  describe(show: Tracked): string
}

interface Needs {
  trackedShows: TrackedShows
  history: History
  rules: RuleStore
  explainer: Explainer
}

function episodeView({ season, number, date, state, take, isWanted }: EpisodeProgress): EpisodeView {
  return {
    season,
    number,
    date,
    state,
    ...(state === 'downloading' && take?.infoHash && { infoHash: take.infoHash }),
    ...(isWanted && (state === 'downloading' || state === 'waiting') && { isStuck: true }),
  }
}

/** The articles and takes that hold the episode, alone or in a pack. */
export function releasesOf(standing: Standing, place: Place): Article[] {
  const { facts } = standing
  const holds = (article: Article): boolean => {
    const episode = episodeIn(article)
    if (!episode || episode.special !== null) return false
    const places = standing.placesOf(facts.sight(episode, article.date))
    return episode.pack.includes(place.season ?? -1) || places.some((one) => namePlace(one) === namePlace(place))
  }
  const all = [...facts.takes.filter(({ status }) => status !== 'handled').map(articleOf), ...facts.articles]
  return [...new Map(all.filter(holds).map((article) => [article.id, article])).values()].sort(
    (a, b) => b.date - a.date,
  )
}

/** Shows and their episodes as the window and the command get them. */
export class ShowViews {
  readonly #with: Needs
  readonly #searches: Searches

  constructor(needs: Needs, searches: Searches) {
    this.#with = needs
    this.#searches = searches
  }

  /** With `latest`, each has only that many of its episodes: the last ones, unless an earlier one is missing. */
  async of(shows: Tracked[], latest = Number.POSITIVE_INFINITY): Promise<ShowView[]> {
    const { trackedShows, history } = this.#with
    const found = shows.flatMap(({ id }) => this.#searches.foundFor(id))
    const views: ShowView[] = []
    while (views.length < shows.length) {
      if (views.length > 0) await setImmediate()
      const some = shows.slice(views.length, views.length + SHOWS_AT_ONCE)
      const standings = await trackedShows.standingsOf(some, { found, isList: shows.length > 1 })
      const asking = history.open().filter(({ reason }) => questionOf(reason))
      views.push(...some.map((show, at) => this.#view(show, standings[at] as Standing, asking, latest)))
    }
    return views
  }

  async episode(show: Tracked, place: Place): Promise<EpisodeDetails> {
    const { trackedShows, history, explainer } = this.#with
    const standing = await trackedShows.standingOf(show, this.#searches.foundFor(show.id))
    const progress = progressOf(standing, Date.now())
    const listed = progress.episodes.find((one) => namePlace(one) === namePlace(place))
    const episode = listed ?? {
      ...place,
      state: 'expected',
      take: null,
      isWanted: false,
    }
    const articles = releasesOf(standing, place).slice(0, MAX_RELEASES)
    const verdicts = await explainer.verdictsBy(show.compiled, articles)
    const releases = verdicts.map((verdict, at) => {
      const article = articles[at] as Article
      const { id: articleId, title, size, seeders } = article
      const take = history.fateOf(article)
      return { ...verdict, articleId, title, size, seeders, take: take && history.view(take) }
    })
    const unlisted =
      standing.start && standing.isBeforeStart(place)
        ? `It is not followed: you follow this show from ${namePlace(standing.start)}.`
        : `No release of it has been ${releases.length > 0 ? 'taken' : 'seen'}.`
    const path = episode.take ? undefined : standing.held.at(place).find((one) => one.libraryPath)?.libraryPath
    const known = listed ? this.#describe(show, listed, progress, releases.length) : unlisted
    const sentence = path ? describeReason(because('in-library', { path })) : known
    return { ...episodeView(episode), sentence, isMarked: episode.take?.status === 'handled', releases }
  }

  #view({ id, name, compiled: { rule } }: Tracked, standing: Standing, asking: Take[], latest: number): ShowView {
    const now = Date.now()
    const progress = progressOf(standing, now)
    const { episodes, rhythm } = progress
    const { names, numberings } = standing.facts.show
    const questions = new Map<string, ShowQuestion>()
    for (const take of asking) {
      const { key, ...question } = questionOf(take.reason) as NonNullable<ReturnType<typeof questionOf>>
      const about =
        take.reason?.code === 'doubtful-name' || take.reason?.code === 'doubtful-number' ? take.reason.params.show : ''
      if (take.ruleId === rule.id && (rule.follow || names.includes(about)) && !questions.has(key))
        questions.set(key, { id: take.id, ...question })
    }
    const isTroubled = ({ state, isWanted }: EpisodeProgress): boolean => state === 'missing' || isWanted
    const whyNoStart = typeof rule.follow?.from === 'object' && whyNoSuchCount(standing.facts, rule.follow.from)
    const problem =
      this.#with.rules.problemOf(rule) ??
      (!rule.enabled ? 'Its rule is switched off' : whyNoStart ? `Change its start: ${whyNoStart}` : null)
    const end = Math.min(episodes.length, (episodes.findLastIndex(isTroubled) + 1 || episodes.length) + latest / 2)
    const from = rule.follow ? describeFollow(rule.follow) : [`from the rule “${rule.name}”`]
    return {
      id,
      name: rule.follow?.year && rule.name !== name ? rule.name : name,
      names,
      numberings,
      isFollowed: rule.follow !== null,
      ruleId: rule.id,
      summary: [...from, describeRhythm(rhythm)].filter(Boolean).join(' · '),
      status: problem ?? (questions.size > 0 ? 'Has a question' : describeProgress(progress, now)),
      needsYou:
        rule.enabled && (!!whyNoStart || questions.size > 0 || (rule.follow !== null && episodes.some(isTroubled))),
      isQuiet: isQuiet(progress, now),
      isSearching: this.#searches.isSearching(id),
      questions: [...questions.values()],
      episodes: episodes.slice(Math.max(end - latest, 0), end).map(episodeView),
      episodeCount: episodes.length,
      expectedAt: isoOrNull(rhythm && now < rhythm.quietAt ? rhythm.expectedAt : null),
    }
  }

  #describe(show: Tracked, { state, take, isWanted }: EpisodeProgress, { rhythm }: Progress, releases: number): string {
    const fate = take && describeTake(this.#with.history.view(take))
    const searches = isWanted ? this.#searches.describe(show) : ''
    const expected = rhythm ? formatDay(rhythm.expectedAt) : null
    const opening = {
      missing: !isWanted
        ? 'Missing: you removed its download, so only a later release is taken'
        : take?.setAside
          ? 'Missing: you asked for another release, and none has been taken'
          : `Missing: ${releases > 0 ? 'no release of it has been taken' : 'no release has been seen'}`,
      late: `Late: it was expected ${expected}`,
      expected: expected ? `Expected ${expected}` : 'No release has been seen',
    }[state as string]
    return [`${(opening ?? fate ?? 'It was taken before its rule was imported').replace(/\.$/, '')}.`, searches]
      .filter(Boolean)
      .join(' ')
  }
}
