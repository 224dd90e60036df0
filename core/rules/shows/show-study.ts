import type { Article, Head } from '../../../shared/model/article'
import type { Show } from '../../../shared/model/show'
import type { Take } from '../../../shared/model/take'
import { showKey } from '../../../shared/release/show-key'
import { episodeIn, releaseOf } from '../../../shared/rules/conditions'
import { areApart, type KnownShows, lookAlikesOf } from '../../../shared/rules/shows/known-shows'
import { learnNumbering, numberingOfPart, singlesOf } from '../../../shared/rules/shows/numbering'
import { comesAfter, type Posting, postingOf, runOf, takesOver } from '../../../shared/rules/shows/renaming'
import { type Seen, ShowFacts } from '../../../shared/rules/shows/show-facts'
import { groupBy, remember } from '../../../shared/util/collections'
import { holdingShowKey } from '../../articles/show-titles'
import type { FeedArticles } from '../feed-articles'

/** A long-running show has a numbering for each season, and each is learnt in a round of its own. */
const MAX_LEARNT_AT_ONCE = 30

interface Takes {
  takesOfShow(key: string): readonly Take[]
}

/**
 * One look at some shows. It first learns their names from titles that carry two, and then gives the facts of each,
 * with any numbering that they bear out.
 */
export class ShowStudy {
  readonly known: KnownShows
  readonly #history: Takes
  readonly #articles = new Set<Article>()
  readonly #linked = new Set<Head | Take>()
  readonly #facts = new Map<string, ShowFacts>()
  #byShow: Map<string, Article[]> | null = null

  constructor(known: KnownShows, history: Takes) {
    this.known = known
    this.#history = history
  }

  /** Takes these articles in, whatever shows they are of. */
  read(articles: Iterable<Article>): void {
    for (const article of articles) {
      this.#articles.add(article)
      this.#link(article)
    }
    for (const name of new Set(Array.from(this.#articles, (article) => releaseOf(article).show))) this.find(name, [])
  }

  /** Takes in the show's articles among these, under every name that they and its takes give it. */
  find(name: string, byFeed: readonly FeedArticles[]): Article[] {
    const asked = new Set<string>()
    const found = new Set<Article>()
    const unasked = (): string | undefined =>
      this.known
        .of(name)
        .names.map(showKey)
        .find((key) => !asked.has(key))
    for (let key = unasked(); key !== undefined; key = unasked()) {
      asked.add(key)
      for (const take of this.#history.takesOfShow(key)) this.#linkTake(take)
      for (const feed of byFeed) {
        for (const article of holdingShowKey(feed, key)) {
          const { show, aliases } = releaseOf(article)
          if (![show, ...aliases].some((one) => showKey(one) === key)) continue
          this.#link(article, name)
          found.add(article)
        }
      }
    }
    const own = [...found].filter((article) => this.known.of(releaseOf(article).show) === this.known.of(name))
    for (const article of own) this.#articles.add(article)
    return own
  }

  /** The articles whose show's name differs from one of this show's by a country alone. */
  findLookAlikes(name: string, byFeed: readonly FeedArticles[]): Article[] {
    const show = this.known.of(name)
    const keys = new Set(show.names.flatMap((own) => lookAlikesOf(own).map(showKey)))
    // Every longer name holds the show's own key, so only a shorter one needs a search of its own.
    const needles = new Set([
      ...show.names.map(showKey),
      ...[...keys].filter((key) => show.names.some((own) => showKey(own).startsWith(key))),
    ])
    const isAlike = (article: Article): boolean => {
      const other = releaseOf(article).show
      return keys.has(showKey(other)) && this.known.of(other) !== show && !areApart(this.known.of(other), show)
    }
    const found = byFeed.flatMap((feed) => [...needles].flatMap((key) => holdingShowKey(feed, key).filter(isAlike)))
    return [...new Set(found)]
  }

  /** The articles in which the group seems to go on with the show under a new name. `stored` shows which are new. */
  findRenamed(name: string, group: string, byFeed: readonly FeedArticles[], stored: FeedArticles[]): Article[] {
    const ofGroup = byFeed.flatMap((feed) => holdingShowKey(feed, showKey(group)))
    if (ofGroup.length === 0) return []
    const everywhere = [...stored, ...byFeed]
    const run = runOf(group, this.#postingsOf(name, everywhere))
    if (!run) return []
    const isLater = (article: Article): boolean =>
      article.date >= run.postedAt && postingOf(episodeIn(article), article.date).some((one) => comesAfter(run, one))
    const byName = groupBy(ofGroup.filter(isLater), (article) => releaseOf(article).show)
    return [...byName].flatMap(([other, articles]) => {
      const isNew = other !== '' && takesOver(run, this.#postingsOf(other, everywhere))
      return isNew && !areApart(this.known.of(other), this.known.of(name)) ? articles : []
    })
  }

  /** Call it only after all the articles have been taken in. */
  factsOf(name: string): ShowFacts {
    return remember(this.#facts, name, () => {
      const show = this.known.of(name)
      const [first = ''] = show.names
      return first === name ? this.#study(show) : this.factsOf(first)
    })
  }

  #postingsOf(name: string, byFeed: readonly FeedArticles[]): Posting[] {
    const articles = this.find(name, byFeed)
    const takes = this.known.of(name).names.flatMap((own) => this.#history.takesOfShow(showKey(own)))
    return [
      ...articles.flatMap((article) => postingOf(episodeIn(article), article.date)),
      ...takes.flatMap(({ episode, article }) => postingOf(episode, article.date)),
    ]
  }

  #study(given: Show): ShowFacts {
    const keyOf = (name: string): string => showKey(this.known.of(name).names[0] ?? '')
    const key = keyOf(given.names[0] ?? '')
    this.#byShow ??= groupBy(this.#articles, (article) => keyOf(releaseOf(article).show))
    const takes = [...new Set(given.names.flatMap((name) => this.#history.takesOfShow(showKey(name))))]
      .filter(({ episode }) => episode && keyOf(episode.show ?? '') === key)
      .sort((a, b) => a.createdAt - b.createdAt)
    let facts = new ShowFacts(given, takes, this.#byShow.get(key) ?? [])
    for (let round = 0; round < MAX_LEARNT_AT_ONCE && key; round++) {
      const { show, seen, articles } = facts
      const numbering =
        statedNumbering(facts) ??
        numberingOfPart(singlesOf(seen.filter(({ take }) => take)), facts.singles) ??
        learnNumbering(show, seen.filter(isUndubbed)) ??
        learnNumbering(
          show,
          seen.filter((one) => !isUndubbed(one)),
        )
      if (!numbering) break
      facts = new ShowFacts(this.known.change(show, { numberings: [...show.numberings, numbering] }), takes, articles)
    }
    return facts
  }

  /** `name` goes first, so that a show keeps the name that it is followed under. */
  #link(head: Head, name?: string): void {
    const { show, aliases } = releaseOf(head)
    if (aliases.length === 0 || this.#linked.has(head)) return
    this.#linked.add(head)
    this.known.link([...(name ? [name] : []), show, ...aliases])
  }

  #linkTake(take: Take): void {
    const { show = null, aliases = [] } = take.episode ?? {}
    if (aliases.length === 0 || !show || this.#linked.has(take)) return
    this.#linked.add(take)
    this.known.link([show, ...aliases])
  }
}

/** A dub comes weeks after the original, so when it is posted says something only beside other dubs. */
function isUndubbed({ article, take }: Seen): boolean {
  const head = article ?? take?.article
  return !head || releaseOf(head).dub === null
}

/** A title that gives both counts, as "S02E05 (17)" does, settles the matter by itself. */
function statedNumbering({ articles, show }: ShowFacts): Show['numberings'][number] | null {
  for (const article of articles) {
    const { season, episodes, absolute, special } = releaseOf(article)
    const offset = (absolute[0] ?? Number.NaN) - (episodes[0] ?? Number.NaN)
    const isNew =
      !show.numberings.some((known) => known.written === null && known.season === season) &&
      !show.unlinkedSeasons.includes(season ?? 0)
    if (season !== null && season > 1 && offset > 0 && isNew && !special)
      return { written: null, season, offset, group: null, since: 0 }
  }
  return null
}
