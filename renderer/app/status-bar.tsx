import { Zap, ZapOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatDuration, formatSpeed, MINUTE } from '../../shared/util/units'
import { useFeeds } from '../feeds/feeds-store'
import { NeedsYouButton } from '../notices/needs-you'
import { useSettings } from '../settings/settings-store'
import { useTransfers } from '../transfers/transfers-store'
import { useNow } from '../ui/use-now'
import { call } from './bridge'
import { useLive } from './live'
import { showRuleSettings, showView } from './navigation'

function NextRefresh(): ReactNode {
  const now = useNow()
  const refreshing = useFeeds((feeds) => feeds?.filter((feed) => feed.refreshing).length)
  const next = useLive(['feeds', 'settings'], null, () => call('status.get', {})).value?.nextRefreshAt
  if (refreshing) return <span>Refreshing {refreshing}…</span>
  return next && <span>Next refresh in {formatDuration(Math.max(Date.parse(next) - now, MINUTE))}</span>
}

export function StatusBar(): ReactNode {
  const [last] = useLive(['log'], null, () => call('log.list', { limit: 1 })).value ?? []
  const autoDownload = useSettings((settings) => settings.autoDownload)
  const down = useTransfers((transfers) => transfers.reduce((sum, { downloadSpeed }) => sum + downloadSpeed, 0))
  const up = useTransfers((transfers) => transfers.reduce((sum, { uploadSpeed }) => sum + uploadSpeed, 0))
  return (
    <footer className="status-bar">
      <button
        type="button"
        className={`last-event clipped ${last?.level ?? ''}`}
        title="Show the Event Log"
        onClick={() => showView('log')}
      >
        {last?.message ?? 'Ready'}
      </button>
      <NeedsYouButton />
      <button type="button" title="Show the setting" onClick={showRuleSettings}>
        {autoDownload ? <Zap className="good" /> : <ZapOff />}
        Auto-download {autoDownload ? 'on' : 'off'}
      </button>
      <NextRefresh />
      <span className="figures">
        ↓ {formatSpeed(down)} ↑ {formatSpeed(up)}
      </span>
    </footer>
  )
}
