import type { Article } from '../model/article'
import type { Reason } from '../model/reason'
import type { Rule } from '../model/rule'
import type { Place } from '../model/show'
import type { Delivery, Take } from '../model/take'
import type { Outcome } from '../model/verdict'
import type { Budget } from './budget'
import type { CompiledRule } from './compile'
import type { ShowFacts } from './shows/show-facts'
import type { TakeFacts } from './shows/standing'

/** An article with the rules whose conditions it meets, in order. */
export interface Candidate {
  article: Article
  rules: CompiledRule[]
}

/** The history and the shows, as far as deciding needs them. */
export interface Past extends TakeFacts {
  /** Takes of this article, or of its torrent through any other. */
  takesOf(article: Article): Take[]
  /** Oldest first. */
  /** At least those from the time `since` on. */
  takesBy(ruleId: string, since: number): readonly Take[]
  lastMatchOf(rule: Rule): Take | undefined
  deliveryOf(take: Take): Delivery | null
  /** The same object for every name of one show. */
  factsOf(name: string): ShowFacts
  /** The weekly budgets that taking the article spends. Each feed's is always the same object. */
  budgetsOf(article: Article): Budget[]
  /** Whether the rule's client can be given only some of a torrent's files. */
  canTick(compiled: CompiledRule): boolean
}

export interface Occasion {
  now: number
  /** The user asked, so failed takes are tried at once, and an episode that they removed is wanted again. */
  byHand: boolean
  /** As Run Rules Now does. A followed show's episodes are taken all the same. */
  skipsRead?: boolean
  /** The articles that have just arrived. */
  news?: ReadonlySet<Article>
  /** Other feeds are being read, and may yet bring a better release. */
  isMoreComing?: boolean
  /** Single releases have been looked for, so a pack may fill the gaps of a followed show. */
  fillsGaps?: boolean
  /** The article that the user made the rule from. It counts as unread, and wins over other releases. */
  chosenId?: string
}

export interface Ruling {
  outcome: Outcome
  reason: Reason
  /** When a wait ends. */
  dueAt?: number
  /** For a pack that is taken for some of its files. */
  part?: Pick<Take, 'holds' | 'ticksFrom'>
}

export interface Decision extends Ruling {
  article: Article
  compiled: CompiledRule
  /** This rule's earlier take of this article, if it is still open. */
  earlier: Take | null
  /** Which episode it is in its show's own count, if the rule takes each once. */
  place?: Place
}

export const skip = (reason: Reason): Ruling => ({ outcome: 'skip', reason })
export const standby = (reason: Reason): Ruling => ({ outcome: 'standby', reason })
export const done = (reason: Reason): Ruling => ({ outcome: 'done', reason })

/** True when the rule takes the article or holds it for later, so that no later rule may have it. */
export function isClaim({ outcome }: Ruling): boolean {
  return outcome === 'add' || outcome === 'notify' || outcome === 'wait'
}
