import { WifiOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { useConnection } from './connection'

/** Whatever was shown last is on top, so the popover is shown again after each dialog that opens. */
function keepOnTop(popover: HTMLElement | null): (() => void) | undefined {
  if (!popover) return
  const dialogs = new MutationObserver(() => {
    popover.hidePopover()
    popover.showPopover()
  })
  dialogs.observe(document.body, { subtree: true, attributeFilter: ['open'] })
  popover.showPopover()
  return () => dialogs.disconnect()
}

/** It is a popover, so that it shows above an open dialog too. */
export function LostConnection(): ReactNode {
  return (
    useConnection(({ state }) => state === 'lost') && (
      <div className="lost-connection" role="alert" popover="manual" ref={keepOnTop}>
        <WifiOff />
        The connection to Weir is lost. Trying again…
      </div>
    )
  )
}
