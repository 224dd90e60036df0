import type { Article } from '../../model/article'
import type { Episode } from '../../model/rule'
import type { Show } from '../../model/show'
import type { Take } from '../../model/take'
import { extend } from '../../util/collections'
import { episodeIn } from '../conditions'
import { isRegular } from '../episode'
import { type Single, singlesOf } from './numbering'
import { type Sighting, sight } from './sighting'

const INCOMPLETE = /(?<![a-z])(incomplete|partial)(?![a-z])/i

/** A sighting, with the article or the take that it is of. */
export interface Seen extends Sighting {
  article?: Article
  take?: Take
}

/** All that is known of one show just now: its names and numberings, its takes, and the articles at hand. */
export class ShowFacts {
  readonly show: Show
  /** Oldest first. */
  readonly takes: readonly Take[]
  readonly articles: readonly Article[]
  #seen: Seen[] | null = null
  #singles: Single[] | null = null

  constructor(show: Show, takes: readonly Take[], articles: readonly Article[]) {
    this.show = show
    this.takes = takes
    this.articles = articles
  }

  sight(episode: Episode, postedAt: number): Sighting {
    return sight(this.show, episode, postedAt)
  }

  /** What a take brings. */
  sightingsOf({ episode, holds, article }: Take): Sighting[] {
    // A pack that calls itself incomplete holds nothing for certain until its files are known.
    const isVague = !holds && episode !== null && episode.pack.length > 0 && INCOMPLETE.test(article.title)
    return episode && !isVague ? (holds ?? [episode]).map((one) => this.sight(one, article.date)) : []
  }

  /** Every regular episode and pack that has been posted. A fake is no sign that its episode is out. */
  get seen(): Seen[] {
    if (this.#seen) return this.#seen
    const fakes = new Set(this.takes.flatMap(({ reason, articleId }) => (reason?.code === 'fake' ? articleId : [])))
    const posted = this.articles.flatMap((article): Seen[] => {
      const episode = fakes.has(article.id) ? null : episodeIn(article)
      return episode ? [extend(this.sight(episode, article.date), { article })] : []
    })
    const taken = this.takes
      .filter(({ status }) => status !== 'refused' && status !== 'handled')
      .flatMap((take) => this.sightingsOf(take).map((sighting) => extend(sighting, { take })))
    this.#seen = [...posted, ...taken].filter(({ episode }) => isRegular(episode))
    return this.#seen
  }

  get singles(): Single[] {
    this.#singles ??= singlesOf(this.seen)
    return this.#singles
  }
}
