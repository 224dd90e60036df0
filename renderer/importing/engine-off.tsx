import { ShieldAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { Elsewhere, maySet } from '../app/access'
import { confirm } from '../app/dialogs'
import { showView } from '../app/navigation'
import { attempt } from '../app/toasts'
import { changeSettings, useSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { Banner } from '../ui/notes'

async function goWithout(): Promise<void> {
  const risk =
    'Unless Settings → Network holds it to a VPN’s interface or a proxy, peers and trackers see your own address.'
  if (await confirm('Use the built-in engine?', risk, 'Switch it on')) await changeSettings({ engineEnabled: true })
}

/** Shown while torrents have nowhere to go, as after importing a profile that used a proxy that Weir cannot. */
export function EngineOff(): ReactNode {
  const isStuck = useSettings(({ engineEnabled, defaultClient }) => !engineEnabled && defaultClient === null)
  if (!isStuck) return null
  const choices = (
    <>
      <Button look="link" onClick={() => showView('settings', 'Clients')}>
        Choose another client…
      </Button>
      <Button look="link" onClick={() => showView('settings', 'Network')}>
        Set up a VPN or proxy…
      </Button>
      <Button look="link" onClick={() => attempt(goWithout())}>
        Go without a VPN…
      </Button>
    </>
  )
  return (
    <Banner
      icon={ShieldAlert}
      tone="warn"
      action={maySet('engineEnabled') ? choices : <Elsewhere what="It is switched on" />}
    >
      The built-in engine is off, so its transfers wait.
    </Banner>
  )
}
