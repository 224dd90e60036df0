import { type Article, torrentLinkOf } from '../model/article'
import { offerSameTorrent, titleWithoutCounts } from '../model/identity'
import { because, type Reason } from '../model/reason'
import type { Episode } from '../model/rule'
import { completesMagnet, type Delivery, isDealtWith, isDownloaded, type Take } from '../model/take'
import type { Outcome } from '../model/verdict'
import { addTo, remember } from '../util/collections'
import { DAY, HOUR } from '../util/units'
import type { CompiledRule } from './compile'
import { releaseOf } from './conditions'
import { episodeKey, episodeOf } from './episode'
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

interface Ruling {
  outcome: Outcome
  reason: Reason
  /** When a wait ends. */
  dueAt?: number
}

export interface Decision extends Ruling {
  article: Article
  compiled: CompiledRule
  /** This rule's earlier take of this article, if it is still open. */
  earlier: Take | null
}

export interface Occasion {
  now: number
  /** Run Rules Now: read articles are skipped, and failed takes are tried at once. */
  byHand: boolean
}

interface RuleState {
  memory: EpisodeMemory
  lastMatch: { date: number; settled: boolean } | null
}

const skip = (reason: Reason): Ruling => ({ outcome: 'skip', reason })
const standby = (reason: Reason): Ruling => ({ outcome: 'standby', reason })
const done = (reason: Reason): Ruling => ({ outcome: 'done', reason })

/** True when the rule takes the article or holds it for later, so that no later rule may have it. */
export function isClaim({ outcome }: Ruling): boolean {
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
        const reason = because('earlier-rule', { rule: claimant.rule.name })
        return { outcome: 'earlier-rule', reason, article, compiled, earlier }
      }
      const ruling = this.#rule(compiled, article, takes, earlier)
      if (ruling.outcome === 'add' || ruling.outcome === 'notify') this.#reserve(compiled, article)
      const standsAside = ruling.outcome === 'skip' || ruling.outcome === 'standby' || takes.some(isDealtWith)
      if (!standsAside) claimant = compiled
      return { ...ruling, article, compiled, earlier }
    })
  }

  /** True when this release leads its episode's contest, so that the other releases stand by for it. */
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
    if (compiled.rule.notifyOnly) return { outcome: 'notify', reason: because('will-notify') }
    if (earlier?.status === 'failed') return { outcome: 'add', reason: because('will-retry') }
    return { outcome: 'add', reason: because(article.torrent ? 'will-add' : 'will-try-link') }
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
    return { outcome: 'add', reason: because('will-complete-magnet') }
  }

  #whyNotAgain({ rule }: CompiledRule, article: Article, takes: Take[]): Ruling | null {
    const added = takes.findLast(isDownloaded)
    const delivery = added && this.#past.deliveryOf(added)
    if (delivery)
      return done(because('already-added', { delivery, addedAt: added.updatedAt, judgedAt: this.#occasion.now }))
    const handled = takes.find(({ status }) => status === 'handled')
    if (handled) return done(handled.reason ?? because('handled-elsewhere', { program: 'another client' }))
    const underWay = takes.filter(({ status }) => status === 'intended')
    if (underWay.some(({ articleId }) => articleId === article.id)) return done(because('being-added'))

    const own = takes.filter(({ ruleId }) => ruleId === rule.id)
    if (rule.notifyOnly)
      return own.some(({ status }) => status === 'notified') ? done(because('already-notified')) : null
    const refused = own.find(({ status }) => status === 'refused')
    if (refused) return skip(because('refused-before', { cause: refused.reason }))
    if (!torrentLinkOf(article)) return skip(because('no-torrent'))
    const twins = keysOf(article).flatMap((key) => this.#planned.get(key) ?? [])
    const hasTwin = underWay.length > 0 || twins.some((twin) => offerSameTorrent(twin, article))
    return hasTwin ? standby(because('same-torrent')) : null
  }

  #whyNotEpisode(compiled: CompiledRule, article: Article): Ruling | null {
    const { rule, preferences } = compiled
    const episode = rule.smartFilter || preferences.length > 0 ? episodeFor(compiled, article) : null
    const repeat = episode && this.#stateOf(compiled).memory.repeatOf(episode, rule.takeFixes)
    if (!episode || !repeat) return null
    const isTaken = repeat.settled || (repeat.take !== null && isDownloaded(repeat.take))
    const held = episode.pack.length > 0 || repeat.episode.pack.length > 0 ? repeat.episode : episode
    const reason = because(isTaken ? 'episode-taken' : 'episode-under-way', { episode: held })
    return repeat.settled ? skip(reason) : standby(reason)
  }

  #whyNotNow(compiled: CompiledRule, article: Article, earlier: Take | null): Ruling | null {
    const { rule } = compiled
    const { now, byHand } = this.#occasion
    const lastMatch = rule.pauseDays > 0 ? this.#stateOf(compiled).lastMatch : null
    if (lastMatch && article.date < lastMatch.date + rule.pauseDays * DAY) {
      const reason = because('rule-paused', { days: rule.pauseDays })
      return lastMatch.settled ? skip(reason) : standby(reason)
    }
    if (byHand && article.read && !earlier?.dueAt && earlier?.status !== 'waiting') {
      return skip(because('already-read'))
    }
    if (!byHand && earlier?.status === 'failed' && (earlier.dueAt ?? Number.POSITIVE_INFINITY) > now) {
      return { outcome: 'wait', reason: because('failed-before', { cause: earlier.reason }) }
    }
    const seeders = article.seeders ?? rule.minSeeders
    return seeders < rule.minSeeders ? standby(because('few-seeders', { seeders, needed: rule.minSeeders })) : null
  }

  #whyNotBest(compiled: CompiledRule, article: Article): Ruling | null {
    const key = contestKey(compiled, article)
    if (key === null) return null
    const score = scoreOf(compiled, article)
    const { bestScore, best, since } = enter(this.#contests.get(key), score, article, this.#occasion.now)
    if (score < bestScore) return standby(because('other-preferred', { title: best.title }))
    const dueAt = since + compiled.rule.waitHours * HOUR
    if (isBest(compiled, score) || dueAt <= this.#occasion.now) return null
    const [preference = ''] = compiled.rule.preferences
    return { outcome: 'wait', reason: because('awaiting-better', { preference }), dueAt }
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
