import { type Article, torrentLinkOf } from '../model/article'
import { offerSameTorrent, titleWithoutCounts } from '../model/identity'
import { because, isLimit, type ReasonCode } from '../model/reason'
import { takesOnce } from '../model/rule'
import { completesMagnet, isDealtWith, isDownloaded, type Take } from '../model/take'
import { addTo, extend, remember } from '../util/collections'
import { DAY } from '../util/units'
import type { CompiledRule } from './compile'
import { Contests } from './contests'
import {
  type Candidate,
  type Decision,
  done,
  isClaim,
  type Occasion,
  type Past,
  type Ruling,
  skip,
  standby,
} from './decision'
import { isPack, isRegular } from './episode'
import { EpisodeJudge, type Subject } from './episode-judge'
import { isSettled } from './episode-memory'
import { Limits, orderOfTurns, whyNotFree } from './limits'
import { ruleOnPack } from './shows/pack-gaps'
import { namePlace } from './shows/place'
import type { Seen } from './shows/show-facts'
import type { Standing } from './shows/standing'

/** An article that a rule leaves for one of these is not for a later rule that takes each episode once either. */
const REPEATS: ReasonCode[] = [
  'episode-taken',
  'in-library',
  'episode-under-way',
  'episode-removed',
  'other-preferred',
  'doubtful-name',
  'doubtful-number',
]

/** Whether what the rule does with one article depends on the others. */
export function weighsOthers({ rule }: CompiledRule): boolean {
  return takesOnce(rule) || rule.pauseDays > 0 || rule.maxPerDay > 0
}

/** Decides, article by article, remembering what it has decided so far. It changes nothing. */
class Planner {
  readonly #past: Past
  readonly #occasion: Occasion
  readonly #episodes: EpisodeJudge
  readonly #contests: Contests
  readonly #limits: Limits
  readonly #lastMatches = new Map<CompiledRule, { date: number; settled: boolean } | null>()
  /** What this plan adds, by hash and by title. */
  readonly #planned = new Map<string, Article[]>()
  /** For each rule, the episodes that have a release waiting. */
  readonly #awaited = new Map<Standing, Set<string>>()

  constructor(contestants: Iterable<Candidate>, past: Past, occasion: Occasion) {
    this.#past = past
    this.#occasion = occasion
    this.#episodes = new EpisodeJudge(past, occasion)
    this.#contests = new Contests(this.#episodes, occasion)
    this.#limits = new Limits(past, occasion.now)
    for (const candidate of contestants) this.#enterContests(candidate)
  }

  decide(candidate: Candidate): Decision[] {
    const { article, rules } = candidate
    const takes = this.#past.takesOf(article)
    let claimant: CompiledRule | null = null
    let repeater: CompiledRule | null = null
    let isNameInDoubt = false
    const row = rules.map((compiled): Decision => {
      const earlier = openTake(takes, compiled, article)
      if (claimant) {
        const reason = because('earlier-rule', { rule: claimant.rule.name })
        return { outcome: 'earlier-rule', reason, article, compiled, earlier }
      }
      // A doubt about which show it is does not keep it from a rule that follows it by its own name.
      const isRepeat = repeater !== null && takesOnce(compiled.rule) && !(isNameInDoubt && compiled.rule.follow)
      const ruling = isRepeat
        ? skip(because('repeat-elsewhere', { rule: repeater?.rule.name ?? '' }))
        : this.#rule(compiled, article, takes, earlier)
      this.#note(candidate, compiled, ruling, earlier)
      if (REPEATS.includes(ruling.reason.code)) {
        isNameInDoubt = ruling.reason.code === 'doubtful-name' && (repeater === null || isNameInDoubt)
        repeater ??= compiled
      }
      const standsAside = ruling.outcome === 'skip' || ruling.outcome === 'standby' || takes.some(isDealtWith)
      // One rule's daily limit is no limit to the later ones.
      if (!standsAside && ruling.reason.code !== 'daily-limit') claimant = compiled
      return extend(ruling, {
        article,
        compiled,
        earlier,
        place: this.#episodes.subjectOf(compiled, article)?.places[0],
      })
    })
    const isAdded = row.some(({ outcome }) => outcome === 'add')
    return row.map((one) => (isAdded && one.reason.code === 'daily-limit' ? { ...one, outcome: 'standby' } : one))
  }

  /** Once every single release has had its turn, a pack that no rule took may fill the gaps that are left. */
  reconsiderPack(candidate: Candidate, row: Decision[]): Decision[] {
    let isTaken = false
    return row.map((decision) => {
      const { compiled, article, earlier, reason } = decision
      const isLeft = ['pack-not-needed', 'episode-taken', 'in-library', 'episode-under-way'].includes(reason.code)
      const subject =
        isLeft && !isTaken && !compiled.rule.notifyOnly ? this.#episodes.subjectOf(compiled, article) : null
      if (!subject || !isRegular(subject.episode) || !this.#isOut(subject)) return decision
      const { standing } = subject
      const given = { ...this.#occasion, canTick: this.#past.canTick(compiled), awaited: this.#awaitedBy(standing) }
      // A pack that was decided on before, and failed, has had its search.
      const wanted = ruleOnPack(standing, subject, {
        ...given,
        fillsGaps: given.fillsGaps || earlier?.status === 'failed',
      })
      const obstacle =
        wanted?.outcome === 'add' &&
        (this.#whyNotNow(compiled, article, earlier) ??
          this.#whyLimited(compiled, article, sizeOf(article, earlier, wanted)))
      const ruling = obstacle || wanted
      if (!ruling) return decision
      this.#note(candidate, compiled, ruling, earlier)
      isTaken = isClaim(ruling)
      return extend(ruling, { article, compiled, earlier })
    })
  }

  /** The packs among the candidates, by their indexes, the best first. */
  packsIn(candidates: Candidate[]): number[] {
    const packs = candidates.flatMap(({ article, rules }, index) => {
      const subject = rules.map((compiled) => this.#episodes.subjectOf(compiled, article)).find(Boolean)
      return subject && isPack(subject.episode) ? { index, subject } : []
    })
    return packs.sort((a, b) => this.#contests.compare(b.subject, a.subject)).map(({ index }) => index)
  }

  /** True when this release leads its episode's contest, so that the other releases stand by for it. */
  isFavourite({ compiled, article }: Decision): boolean {
    const subject = this.#episodes.subjectOf(compiled, article)
    return subject !== null && this.#contests.isLedBy(subject)
  }

  #rule(compiled: CompiledRule, article: Article, takes: Take[], earlier: Take | null): Ruling {
    const subject = this.#episodes.subjectOf(compiled, article)
    const ruling =
      this.#forMagnet(compiled, article, takes, earlier) ??
      this.#whyNotAgain(compiled, article, takes) ??
      (subject && this.#episodes.whyNot(subject, earlier)) ??
      this.#whyNotNow(compiled, article, earlier) ??
      (subject && this.#contests.whyNotBest(subject, earlier)) ??
      this.#whyLimited(compiled, article, sizeOf(article, earlier))
    if (ruling) return ruling
    if (compiled.rule.notifyOnly) return { outcome: 'notify', reason: because('will-notify') }
    if (earlier?.status === 'failed') return { outcome: 'add', reason: because('will-retry') }
    const upgraded = subject && this.#episodes.upgraded(subject)
    if (upgraded) return { outcome: 'add', reason: because('will-upgrade', { from: upgraded.episode.resolution }) }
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
    if (delivery) {
      const times = { addedAt: added.updatedAt, judgedAt: this.#occasion.now }
      const why = this.#past.holdingOf(added) === 'had' ? undefined : added.setAside?.why
      return done(why ? because('set-aside', { why, ...times }) : because('already-added', { delivery, ...times }))
    }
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

  #whyNotNow(compiled: CompiledRule, article: Article, earlier: Take | null): Ruling | null {
    const { rule } = compiled
    const { now, byHand, skipsRead, chosenId } = this.#occasion
    const lastMatch = rule.pauseDays > 0 ? this.#lastMatchOf(compiled) : null
    if (lastMatch && article.date < lastMatch.date + rule.pauseDays * DAY) {
      const reason = because('rule-paused', { days: rule.pauseDays })
      return lastMatch.settled ? skip(reason) : standby(reason)
    }
    const isHeld = Boolean(earlier?.dueAt) || earlier?.status === 'waiting'
    if (skipsRead && article.read && !isHeld && !rule.follow && article.id !== chosenId)
      return skip(because('already-read'))
    if (!byHand && earlier?.status === 'failed' && (earlier.dueAt ?? Number.POSITIVE_INFINITY) > now) {
      return { outcome: 'wait', reason: because('failed-before', { cause: earlier.reason }) }
    }
    const seeders = article.seeders ?? rule.minSeeders
    if (seeders < rule.minSeeders) return standby(because('few-seeders', { seeders, needed: rule.minSeeders }))
    return whyNotFree(rule, article)
  }

  #whyLimited(compiled: CompiledRule, article: Article, size: number | null): Ruling | null {
    return this.#limits.whyOverBudget(compiled, article, size) ?? this.#limits.whyNotToday(compiled)
  }

  /** A rule that only notifies keeps the article from the later ones, so it is in none of their contests. */
  #enterContests({ article, rules }: Candidate): void {
    const takes = this.#past.takesOf(article)
    for (const compiled of rules) {
      const subject = this.#episodes.subjectOf(compiled, article)
      const earlier = openTake(takes, compiled, article)
      const isOut = !subject || this.#whyNotAgain(compiled, article, takes) || this.#episodes.whyNot(subject, earlier)
      if (!isOut && !this.#whyNotNow(compiled, article, earlier)) {
        // A release that does not fit its feed's budget must not keep out one that does.
        const over = this.#limits.whyOverBudget(compiled, article, sizeOf(article, earlier))
        if (!over || over.reason.code === 'awaiting-size') this.#contests.enter(subject, earlier)
      }
      if (compiled.rule.notifyOnly) break
    }
  }

  /** What one rule adds counts for every rule that wants the article. */
  #note({ article, rules }: Candidate, compiled: CompiledRule, ruling: Ruling, earlier: Take | null): void {
    const { outcome, reason, part } = ruling
    const { notifyOnly, pauseDays } = compiled.rule
    const own = this.#episodes.subjectOf(compiled, article)
    if (own && outcome === 'wait' && reason.code !== 'failed-before')
      for (const place of own.places) this.#awaitedBy(own.standing).add(namePlace(place))
    this.#limits.note(compiled, article, sizeOf(article, earlier, ruling), ruling)
    if (own && isLimit(reason)) own.standing.beginWith(own)
    // An episode has one place in the day's queue, however many releases of it there are.
    if (own && reason.code === 'daily-limit' && !isPack(own.episode)) this.#episodes.reserve(own, false)
    if (outcome !== 'add' && outcome !== 'notify') return
    if (!notifyOnly) for (const key of keysOf(article)) addTo(this.#planned, key, article)
    if (pauseDays > 0) this.#lastMatches.set(compiled, { date: article.date, settled: notifyOnly })
    for (const wanting of notifyOnly ? [compiled] : rules) {
      const subject = this.#episodes.subjectOf(wanting, article)
      if (!subject || (wanting !== compiled && this.#episodes.whyDoubtful(subject))) continue
      const parts = part?.holds?.map((episode) => subject.standing.facts.sight(episode, article.date))
      this.#episodes.reserve(subject, notifyOnly, parts)
    }
  }

  /** A follow takes no batch whose episodes cannot have aired yet. */
  #isOut({ standing, article }: Subject): boolean {
    const isIt = (seen: Seen): boolean => (seen.article?.id ?? seen.take?.articleId) === article.id
    return !standing.compiled.rule.follow || this.#episodes.outOf(standing).some(isIt)
  }

  #awaitedBy(standing: Standing): Set<string> {
    return remember(this.#awaited, standing, () => new Set())
  }

  #lastMatchOf(compiled: CompiledRule): { date: number; settled: boolean } | null {
    return remember(this.#lastMatches, compiled, () => {
      const { rule } = compiled
      const last = this.#past.lastMatchOf(rule)
      const imported = rule.importedMatchAt === null ? null : { date: rule.importedMatchAt, settled: true }
      return last ? { date: last.article.date, settled: isSettled(last) } : imported
    })
  }
}

/** What taking it would download. Null if only its torrent can tell, as for a pack that is taken in part. */
function sizeOf(article: Article, earlier: Take | null, ruling?: Ruling): number | null {
  return earlier?.size ?? (ruling?.part ? null : article.size || null)
}

function keysOf({ torrent, title }: Article): string[] {
  return torrent?.infoHash ? [torrent.infoHash, titleWithoutCounts(title)] : [titleWithoutCounts(title)]
}

function openTake(takes: Take[], { rule }: CompiledRule, { id }: Article): Take | null {
  const isOpen = ({ status }: Take): boolean => status === 'waiting' || status === 'failed'
  return takes.find((take) => take.ruleId === rule.id && take.articleId === id && isOpen(take)) ?? null
}

/**
 * What each rule does with each candidate, which come oldest first. The preview, `rule test`, Why?, searches and the
 * real run all ask this one function.
 */
export function plan(candidates: Candidate[], past: Past, occasion: Occasion): Decision[][] {
  const contestants = new Set(candidates.filter(({ rules }) => rules.some(({ rule }) => takesOnce(rule))))
  const order = orderOfTurns(candidates, past)
  for (;;) {
    const planner = new Planner(contestants, past, occasion)
    const rows: Decision[][] = candidates.map(() => [])
    for (const index of order) rows[index] = planner.decide(candidates[index] as Candidate)
    // A favourite that turns out not to be taken must not have kept the others out, so the plan is made again.
    const dropouts = candidates.filter((candidate, index) => {
      const row = rows[index] ?? []
      return contestants.has(candidate) && !row.some(isClaim) && row.some((decision) => planner.isFavourite(decision))
    })
    for (const dropout of dropouts) contestants.delete(dropout)
    if (dropouts.length > 0) continue
    for (const index of planner.packsIn(candidates)) {
      const row = rows[index] ?? []
      if (!row.some(isClaim)) rows[index] = planner.reconsiderPack(candidates[index] as Candidate, row)
    }
    return rows
  }
}
