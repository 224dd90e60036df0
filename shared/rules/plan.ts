import { type Article, torrentLinkOf } from '../model/article'
import { offerSameTorrent, titleWithoutCounts } from '../model/identity'
import type { Episode, Verdict } from '../model/rule'
import { completesMagnet, type Delivery, isDealtWith, isDownloaded, type Take } from '../model/take'
import { addTo, remember } from '../util/collections'
import { formatMoment } from '../util/dates'
import { DAY, HOUR, plural } from '../util/units'
import type { CompiledRule } from './compile'
import { releaseOf } from './conditions'
import { episodeKey, episodeOf, nameEpisode } from './episode'
import { countsFor, EpisodeMemory, isSettled, memoriesOf } from './episode-memory'
import { type Contest, enter, isBest, scoreOf } from './preferences'

/** An article with the rules whose conditions it meets, in order. */
export interface Candidate {
  article: Article
  rules: CompiledRule[]
}

/** The history, as far as deciding needs it. */
export interface PastTakes {
  /** Takes of this article, or of its torrent through any other. */
  takesOf(article: Article): Take[]
  /** Oldest first. */
  takesBy(ruleId: string): readonly Take[]
  deliveryOf(take: Take): Delivery | null
}

export interface Decision extends Verdict {
  article: Article
  compiled: CompiledRule
  /** This rule's earlier take of this article, if it is still open. */
  earlier: Take | null
  /** When a wait ends. */
  dueAt?: number
}

export interface Occasion {
  now: number
  /** Run Rules Now: read articles are skipped, and failed takes are tried at once. */
  byHand: boolean
}

type Ruling = Verdict & { dueAt?: number }

interface RuleState {
  memory: EpisodeMemory
  lastMatch: { date: number; settled: boolean } | null
}

const ALREADY_ADDED: Record<Delivery, string> = {
  unfinished: 'Already added',
  finished: 'Already downloaded',
  removed: 'Removed unfinished. Already added',
  'handed-over': 'Handed over',
}

const skip = (reason: string): Ruling => ({ outcome: 'skip', reason })
const standby = (reason: string): Ruling => ({ outcome: 'standby', reason })
const done = (reason: string): Ruling => ({ outcome: 'done', reason })

/** The rule keeps the article from later rules. */
export function isClaim({ outcome }: Verdict): boolean {
  return outcome === 'add' || outcome === 'notify' || outcome === 'wait'
}

export function episodeFor({ preferences }: CompiledRule, article: Article): Episode | null {
  return episodeOf(releaseOf(article), preferences.length > 0)
}

/** Whether what the rule does with one article depends on the others. */
export function weighsOthers({ rule, preferences }: CompiledRule): boolean {
  return rule.smartFilter || rule.pauseDays > 0 || preferences.length > 0
}

/** Decides, article by article, remembering what it has decided so far. It changes nothing. */
class Planner {
  readonly #past: PastTakes
  readonly #occasion: Occasion
  readonly #states = new Map<CompiledRule, RuleState>()
  readonly #contests = new Map<string, Contest>()
  /** What this plan adds, by hash and by title. */
  readonly #planned = new Map<string, Article[]>()

  constructor(contestants: Iterable<Candidate>, past: PastTakes, occasion: Occasion) {
    this.#past = past
    this.#occasion = occasion
    for (const { article, rules } of contestants) if (rules[0]) this.#enterContest(rules[0], article)
  }

  decide({ article, rules }: Candidate): Decision[] {
    const takes = this.#past.takesOf(article)
    let claimant: CompiledRule | null = null
    return rules.map((compiled): Decision => {
      const earlier = openTake(takes, compiled, article)
      if (claimant) {
        const reason = `Skipped: the earlier rule “${claimant.rule.name}” takes it`
        return { outcome: 'earlier-rule', reason, article, compiled, earlier }
      }
      const ruling = this.#rule(compiled, article, takes, earlier)
      if (ruling.outcome === 'add' || ruling.outcome === 'notify') this.#reserve(compiled, article)
      const standsAside = ruling.outcome === 'skip' || ruling.outcome === 'standby' || takes.some(isDealtWith)
      if (!standsAside) claimant = compiled
      return { ...ruling, article, compiled, earlier }
    })
  }

  /** Whether others were passed over for this release. */
  isFavourite({ compiled, article }: Decision): boolean {
    const key = contestKey(compiled, article)
    return key !== null && this.#contests.get(key)?.best === article
  }

  #rule(compiled: CompiledRule, article: Article, takes: Take[], earlier: Take | null): Ruling {
    const ruling =
      this.#forMagnet(compiled, article, takes, earlier) ??
      this.#whyNotAgain(compiled, article, takes) ??
      this.#whyNotEpisode(compiled, article) ??
      this.#whyNotNow(compiled, article, earlier) ??
      this.#whyNotBest(compiled, article)
    if (ruling) return ruling
    if (compiled.rule.notifyOnly) return { outcome: 'notify', reason: 'You will be notified; nothing is added' }
    const reason =
      earlier?.status === 'failed'
        ? 'Will be tried again'
        : article.torrent
          ? 'Will be added'
          : 'Its link will be tried'
    return { outcome: 'add', reason }
  }

  /** A magnet that finds no peers never gets its files, so its .torrent is fetched although the torrent is added. */
  #forMagnet(compiled: CompiledRule, article: Article, takes: Take[], earlier: Take | null): Ruling | null {
    if (compiled.rule.notifyOnly || !completesMagnet(article, takes)) return null
    const isTried = takes.some(
      ({ status, articleId }) => status === 'intended' || (status === 'refused' && articleId === article.id),
    )
    if (isTried || this.#planned.has(article.torrent?.infoHash ?? '')) return null
    const obstacle = this.#whyNotNow(compiled, article, earlier)
    if (obstacle) return obstacle.outcome === 'wait' ? obstacle : null
    return { outcome: 'add', reason: 'Its .torrent will go to the magnet that is already added' }
  }

  #whyNotAgain({ rule }: CompiledRule, article: Article, takes: Take[]): Ruling | null {
    const added = takes.findLast(isDownloaded)
    const delivery = added && this.#past.deliveryOf(added)
    if (delivery) return done(`${ALREADY_ADDED[delivery]} ${formatMoment(added.updatedAt, this.#occasion.now)}`)
    const handled = takes.find(({ status }) => status === 'handled')
    if (handled) return done(handled.reason)
    const underWay = takes.filter(({ status }) => status === 'intended')
    if (underWay.some(({ articleId }) => articleId === article.id)) return done('Being added now')

    const own = takes.filter(({ ruleId }) => ruleId === rule.id)
    if (rule.notifyOnly) return own.some(({ status }) => status === 'notified') ? done('Already notified') : null
    const refused = own.find(({ status }) => status === 'refused')
    if (refused) return skip(`Refused: ${refused.reason}`)
    if (!torrentLinkOf(article)) return skip('Skipped: it has no torrent')
    const twins = keysOf(article).flatMap((key) => this.#planned.get(key) ?? [])
    const hasTwin = underWay.length > 0 || twins.some((twin) => offerSameTorrent(twin, article))
    return hasTwin ? standby('Skipped: the same torrent comes from another article') : null
  }

  #whyNotEpisode(compiled: CompiledRule, article: Article): Ruling | null {
    const { rule, preferences } = compiled
    const episode = rule.smartFilter || preferences.length > 0 ? episodeFor(compiled, article) : null
    const repeat = episode && this.#stateOf(compiled).memory.repeatOf(episode, rule.takeFixes)
    if (!episode || !repeat) return null
    const isTaken = repeat.settled || (repeat.take !== null && isDownloaded(repeat.take))
    const held = episode.pack.length > 0 || repeat.episode.pack.length > 0 ? repeat.episode : episode
    const [is, comes] = held.numbers.length > 1 || held.pack.length > 1 ? ['are', 'come'] : ['is', 'comes']
    const reason = `Skipped: ${nameEpisode(held)} ${isTaken ? `${is} already taken` : `${comes} from another release`}`
    return repeat.settled ? skip(reason) : standby(reason)
  }

  #whyNotNow(compiled: CompiledRule, article: Article, earlier: Take | null): Ruling | null {
    const { rule } = compiled
    const { now, byHand } = this.#occasion
    const lastMatch = rule.pauseDays > 0 ? this.#stateOf(compiled).lastMatch : null
    if (lastMatch && article.date < lastMatch.date + rule.pauseDays * DAY) {
      const reason = `Skipped: the rule pauses for ${plural(rule.pauseDays, 'day')} after a match`
      return lastMatch.settled ? skip(reason) : standby(reason)
    }
    if (byHand && article.read && !earlier?.dueAt && earlier?.status !== 'waiting') {
      return skip('Read, so Run Rules Now skips it')
    }
    if (!byHand && earlier?.status === 'failed' && (earlier.dueAt ?? Number.POSITIVE_INFINITY) > now) {
      return { outcome: 'wait', reason: `Failed: ${earlier.reason}` }
    }
    const seeders = article.torrent?.seeders ?? rule.minSeeders
    return seeders < rule.minSeeders
      ? standby(`Waiting for ${plural(rule.minSeeders, 'seeder')}: it has ${seeders}`)
      : null
  }

  #whyNotBest(compiled: CompiledRule, article: Article): Ruling | null {
    const key = contestKey(compiled, article)
    if (key === null) return null
    const score = scoreOf(compiled, article)
    const { bestScore, best, since } = enter(this.#contests.get(key), score, article, this.#occasion.now)
    if (score < bestScore) return standby(`Skipped: “${best.title}” is preferred`)
    const dueAt = since + compiled.rule.waitHours * HOUR
    if (isBest(compiled, score) || dueAt <= this.#occasion.now) return null
    return { outcome: 'wait', reason: `Waiting for a better release (“${compiled.rule.preferences[0]}”)`, dueAt }
  }

  #enterContest(compiled: CompiledRule, article: Article): void {
    const key = contestKey(compiled, article)
    const takes = this.#past.takesOf(article)
    const earlier = openTake(takes, compiled, article)
    if (key === null || this.#whyNotAgain(compiled, article, takes) || this.#whyNotNow(compiled, article, earlier))
      return
    const since = earlier?.createdAt ?? this.#occasion.now
    this.#contests.set(key, enter(this.#contests.get(key), scoreOf(compiled, article), article, since))
  }

  #reserve(compiled: CompiledRule, article: Article): void {
    const { notifyOnly } = compiled.rule
    if (!notifyOnly) for (const key of keysOf(article)) addTo(this.#planned, key, article)
    if (!weighsOthers(compiled)) return
    const state = this.#stateOf(compiled)
    const episode = episodeFor(compiled, article)
    if (episode) state.memory.add({ episode, take: null, settled: notifyOnly })
    state.lastMatch = { date: article.date, settled: notifyOnly }
  }

  #stateOf(compiled: CompiledRule): RuleState {
    return remember(this.#states, compiled, () => {
      const { rule } = compiled
      const takes = this.#past.takesBy(rule.id)
      const last = takes.findLast((take) => countsFor(rule, take))
      const imported = rule.importedMatchAt === null ? null : { date: rule.importedMatchAt, settled: true }
      const lastMatch = last ? { date: last.article.date, settled: isSettled(last) } : imported
      return { memory: new EpisodeMemory(memoriesOf(rule, takes)), lastMatch }
    })
  }
}

function keysOf({ torrent, title }: Article): string[] {
  return torrent?.infoHash ? [torrent.infoHash, titleWithoutCounts(title)] : [titleWithoutCounts(title)]
}

function contestKey(compiled: CompiledRule, article: Article): string | null {
  const episode = compiled.preferences.length > 0 ? episodeFor(compiled, article) : null
  return episode && `${compiled.rule.id} ${episodeKey(episode)} ${compiled.rule.takeFixes && episode.fix}`
}

function openTake(takes: Take[], { rule }: CompiledRule, { id }: Article): Take | null {
  const isOpen = ({ status }: Take): boolean => status === 'waiting' || status === 'failed'
  return takes.find((take) => take.ruleId === rule.id && take.articleId === id && isOpen(take)) ?? null
}

/**
 * What each rule does with each candidate, which come oldest first. The preview, `rule test`, Why? and the real run
 * all ask this one function.
 */
export function plan(candidates: Candidate[], past: PastTakes, occasion: Occasion): Decision[][] {
  const contestants = new Set(candidates.filter(({ rules }) => rules[0]?.preferences.length))
  for (;;) {
    const planner = new Planner(contestants, past, occasion)
    const rows = candidates.map((candidate) => planner.decide(candidate))
    // A favourite that turns out not to be taken must not have kept the others out, so the plan is made again.
    const dropouts = candidates.filter((candidate, index) => {
      const decision = rows[index]?.[0]
      return contestants.has(candidate) && decision && !isClaim(decision) && planner.isFavourite(decision)
    })
    if (dropouts.length === 0) return rows
    for (const dropout of dropouts) contestants.delete(dropout)
  }
}
