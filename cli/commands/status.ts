import type { Command } from 'commander'
import type { Owner } from '../../core/app/owner/lines'
import type { ProblemView } from '../../shared/model/problem'
import type { TransferState } from '../../shared/model/transfer'
import { groupBy } from '../../shared/util/collections'
import { formatSpeed, plural } from '../../shared/util/units'
import { when } from '../output'
import { action, type Session } from '../session'

interface Report {
  /** The app or server that runs the schedule and the transfers. */
  running: Owner | null
  autoDownload: boolean
  feeds: number
  nextRefreshAt: string | null
  transfers: Partial<Record<TransferState, number>>
  downloadSpeed: number
  uploadSpeed: number
  needsYou: ProblemView[]
}

function describe({
  running,
  autoDownload,
  feeds,
  nextRefreshAt,
  transfers,
  downloadSpeed,
  uploadSpeed,
  needsYou,
}: Report): string {
  const counts = Object.entries(transfers).map(([state, count]) => `${count} ${state}`)
  const speeds = running ? `; ↓ ${formatSpeed(downloadSpeed)} ↑ ${formatSpeed(uploadSpeed)}` : ''
  return [
    running
      ? `${running.kind === 'app' ? 'The Weir app' : '"weir serve"'} is running (process ${running.pid}).`
      : 'Weir is not running: feeds are refreshed and torrents downloaded only while the app or "weir serve" is.',
    `${plural(feeds, 'feed')}${running && nextRefreshAt ? `, next refresh ${when(nextRefreshAt)}` : ''}. Auto-download is ${autoDownload ? 'on' : 'off'}.`,
    counts.length > 0 ? `Transfers: ${counts.join(', ')}${speeds}.` : 'No transfers.',
    '',
    needsYou.length > 0 ? 'Needs you:' : 'Nothing needs you.',
    ...needsYou.map(({ title, detail }) => `  ${title}: ${detail}`),
  ].join('\n')
}

async function status({ call, out, owner }: Session): Promise<void> {
  const needsYou = await call('problems.list', {})
  const transfers = await call('transfers.list', {})
  const states = groupBy(transfers, ({ state }) => state)
  const report: Report = {
    running: owner ?? null,
    autoDownload: (await call('settings.get', {})).autoDownload,
    feeds: (await call('feeds.list', {})).length,
    nextRefreshAt: (await call('status.get', {})).nextRefreshAt,
    transfers: Object.fromEntries(Array.from(states, ([state, { length }]) => [state, length])),
    downloadSpeed: transfers.reduce((sum, { downloadSpeed }) => sum + downloadSpeed, 0),
    uploadSpeed: transfers.reduce((sum, { uploadSpeed }) => sum + uploadSpeed, 0),
    needsYou,
  }
  out.print(report, describe)
}

export function addStatusCommand(program: Command): void {
  program.command('status').description('say what runs, and what needs you').action(action(status))
}
