import type { ReactNode } from 'react'
import { type CommandId, commands } from '../../shared/api/commands'
import { showKeys } from '../../shared/api/keys'
import { bridge } from '../app/bridge'

/** A command's shortcut, as a hint beside its label. */
export function Keys({ of }: { of: CommandId }): ReactNode {
  const [keys] = commands[of].keys ?? []
  return (
    keys && (
      <span className="keys" aria-hidden>
        {showKeys(keys, bridge.isMac)}
      </span>
    )
  )
}
