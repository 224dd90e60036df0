import { type Episode, type Rule, takesOnce } from '../../../shared/model/rule'
import type { Take } from '../../../shared/model/take'

export interface Contender {
  take: Take | undefined
  episode: Episode
}

/** Whether a release takes the place of one that Weir put into the library. `rule` is the newcomer's. */
export function supersedes(newcomer: Contender & { take: Take }, placed: Contender, rule: Rule | undefined): boolean {
  if (newcomer.take.setAside?.why === 'replaced') return false
  if (placed.take?.setAside?.why === 'replaced' || placed.episode.special === 'cinema recording') return true
  if (newcomer.episode.special === 'cinema recording') return false
  const isLater = newcomer.take.createdAt > (placed.take?.createdAt ?? 0)
  // A rule that takes each episode once takes it again only for a fix or an upgrade, by its own order of resolutions.
  if (rule && takesOnce(rule) && placed.take?.ruleId === rule.id) return isLater
  const gain = (newcomer.episode.resolution ?? 0) - (placed.episode.resolution ?? 0)
  if (gain !== 0) return gain > 0
  return newcomer.episode.fix !== null && (placed.episode.fix === null || isLater)
}
