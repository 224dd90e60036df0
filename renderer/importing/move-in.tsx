import type { ReactNode } from 'react'
import { mayCall } from '../app/access'
import { call } from '../app/bridge'
import { openDialog } from '../app/dialogs'
import { useLive } from '../app/live'
import { Button } from '../ui/button'

export function useFoundProfiles(): string[] {
  return useLive([], null, mayCall('imports.find') ? () => call('imports.find', {}) : null).value ?? []
}

/** The first run's offer. It names qBittorrent if there is a profile in the usual place. */
export function MoveIn(): ReactNode {
  const [profile] = useFoundProfiles()
  return (
    <Button onClick={() => openDialog({ kind: 'import', profile })}>
      {profile ? 'Bring over your qBittorrent feeds and rules…' : 'Import from qBittorrent or a file…'}
    </Button>
  )
}
