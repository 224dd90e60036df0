import type { Article } from '../model/article'
import { fold } from '../util/fold'
import type { CompiledRule } from './compile'

/** Higher is better. An earlier preference outweighs all later ones together, which then break ties. */
export function scoreOf({ preferences }: CompiledRule, article: Article): number {
  const title = fold(article.title)
  return preferences.reduce((score, preference) => score * 2 + Number(preference.test(title)), 0)
}

/** It has the first preference, so there is nothing to wait for. */
export function isBest({ preferences }: CompiledRule, score: number): boolean {
  return score >= 2 ** (preferences.length - 1)
}

/** The releases of one episode or film that a rule could take now. */
export interface Contest {
  bestScore: number
  best: Article
  /** When the first of them was seen. */
  since: number
}

export function enter(contest: Contest | undefined, score: number, article: Article, since: number): Contest {
  const leader = contest && contest.bestScore >= score ? contest : { bestScore: score, best: article }
  return { ...leader, since: Math.min(contest?.since ?? since, since) }
}
