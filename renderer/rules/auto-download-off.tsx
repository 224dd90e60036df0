import { ZapOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { attempt } from '../app/toasts'
import { changeSettings, useSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { Banner } from '../ui/notes'
import { useRules } from './rules-store'

/** Warns that rules exist while automatic downloading is off. */
export function AutoDownloadOff(): ReactNode {
  const isOn = useSettings((settings) => settings.autoDownload)
  const hasRules = useRules((rules) => rules?.some(({ enabled }) => enabled))
  if (isOn || !hasRules) return null
  const turnOn = (
    <Button look="link" onClick={() => attempt(changeSettings({ autoDownload: true }))}>
      Turn it on
    </Button>
  )
  return (
    <Banner icon={ZapOff} tone="warn" action={turnOn}>
      Auto-download is off, so your rules take nothing by themselves.
    </Banner>
  )
}
