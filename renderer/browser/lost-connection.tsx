import { WifiOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { useConnection } from './connection'

/** It is a popover, so that it shows above an open dialog too. */
export function LostConnection(): ReactNode {
  return (
    useConnection(({ state }) => state === 'lost') && (
      <div className="lost-connection" role="alert" popover="manual" ref={(element) => element?.showPopover()}>
        <WifiOff />
        The connection to Weir is lost. Trying again…
      </div>
    )
  )
}
