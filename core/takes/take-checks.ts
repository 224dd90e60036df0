import { because, type Reason } from '../../shared/model/reason'
import type { Rule } from '../../shared/model/rule'
import type { Take } from '../../shared/model/take'
import type { TorrentFile } from '../../shared/model/transfer'
import { whyNotSize } from '../../shared/rules/conditions'
import { whyFake } from './fakes'
import type { History } from './history'

export interface Needs {
  history: History
  rules: { find(id: string | null): Rule | undefined }
  /** What a pack's files hold, and which of them are not wanted. Null if the take is of no pack. */
  packs: { choose(take: Take, files: TorrentFile[]): { holds: Take['holds']; skipFiles: number[] } | null }
}

/** Why a torrent with these files is not to be added: a fake, the wrong size, or a pack with nothing that is wanted. */
export function refusalOf(needs: Needs, take: Take, files: TorrentFile[]): Reason | null {
  if (take.insisted) return null
  const rule = needs.rules.find(take.ruleId)
  const size = files.reduce((sum, file) => sum + file.size, 0)
  const cause = rule && whyNotSize(rule, size)
  const isUseless = take.ticksFrom && needs.packs.choose(take, files)?.skipFiles.length === files.length
  return (
    whyFake(take.article, files, take.ruleId === null && !take.ticksFrom ? take.placement.skipFiles : []) ??
    (cause ? because('wrong-size', { cause }) : isUseless ? because('pack-lacks') : null)
  )
}

/** Notes which episodes a pack's files hold. True if it has chosen among them. */
export async function readPack(needs: Needs, take: Take, files: TorrentFile[]): Promise<boolean> {
  const chosen = needs.packs.choose(take, files)
  if (!chosen) return false
  await needs.history.update(take, {
    holds: chosen.holds,
    placement: { ...take.placement, skipFiles: chosen.skipFiles },
  })
  return take.ticksFrom !== undefined
}
