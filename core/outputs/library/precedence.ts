import { type Episode, type Rule, takesOnce } from '../../../shared/model/rule'
import type { Take } from '../../../shared/model/take'

export interface Contender {
  take: Take | undefined
  episode: Episode
  /** The user asked for another release of this one episode of a pack. */
  isGivenUp?: boolean
}

/** Whether a release takes the place of one that Weir put into the library. `rule` is the newcomer's. */
export function supersedes(newcomer: Contender & { take: Take }, placed: Contender, rule: Rule | undefined): boolean {
  if (newcomer.take.setAside?.why === 'replaced') return false
  if (placed.take?.setAside?.why === 'replaced' || placed.episode.special === 'cinema recording') return true
  if (newcomer.episode.special === 'cinema recording') return false
  const isLater = newcomer.take.createdAt > (placed.take?.createdAt ?? 0)
  if (placed.isGivenUp && isLater && rule?.follow) return true
  const isSameRule = rule !== undefined && takesOnce(rule) && placed.take?.ruleId === rule.id
  const [mine, theirs] = [newcomer.episode.resolution ?? 0, placed.episode.resolution ?? 0]
  const order = rule?.follow?.resolutions ?? []
  const rankOf = (resolution: number): number =>
    order.includes(resolution) ? order.length - order.indexOf(resolution) : 0
  const gain = rankOf(mine) - rankOf(theirs) || mine - theirs
  // A title that names no resolution may still be the fix that its rule took.
  if (gain !== 0 && !(isSameRule && mine * theirs === 0)) return gain > 0
  // A rule that takes each episode once takes it again only for a fix or an upgrade.
  return isSameRule ? isLater : newcomer.episode.fix !== null && (placed.episode.fix === null || isLater)
}
