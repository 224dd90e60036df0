import { type ReactNode, useState } from 'react'
import { describeRestore } from '../../shared/model/backup'
import { formatMoment } from '../../shared/util/dates'
import { formatSize } from '../../shared/util/units'
import { mayCall } from '../app/access'
import type { Action } from '../app/action'
import { call } from '../app/bridge'
import { confirm } from '../app/dialogs'
import { useLive } from '../app/live'
import { attempt, showToast } from '../app/toasts'
import { Button } from '../ui/button'
import { withTilde } from '../ui/home'
import { Section } from './setting-fields'

async function backUp(): Promise<void> {
  const name = `weir-${new Date().toISOString().slice(0, 10)}.tar.gz`
  const path = await call('desktop.pickSaveFile', { title: 'Back up', name })
  if (!path) return
  const { size } = await call('backups.save', { path })
  showToast(`Saved ${withTilde(path)} (${formatSize(size)}). It holds your logins, so keep it private.`)
}

async function restore(given?: string): Promise<void> {
  const [path] = given ? [given] : await call('desktop.pickFiles', { title: 'Restore', extensions: ['gz', '*'] })
  if (!path) return
  const report = await call('backups.restore', { path, dryRun: true })
  if (!(await confirm('Restore this backup?', describeRestore(report).join('\n'), 'Restore'))) return
  await call('backups.restore', { path })
  showToast('Restored. The state before it is listed in Settings → Backup.')
}

export const backupActions = {
  backUp: { run: backUp, isEnabled: () => mayCall('backups.save') },
  restore: { run: () => restore(), isEnabled: () => mayCall('backups.restore') },
} satisfies Record<string, Action>

export function BackupPage(): ReactNode {
  const { value: files = [] } = useLive(['settings'], null, () => call('backups.list', {}))
  const [isBusy, setBusy] = useState(false)
  function run(task: Promise<void>): void {
    setBusy(true)
    attempt(task.finally(() => setBusy(false)))
  }
  return (
    <>
      <Section title="Backup">
        <p className="muted">
          One file holds your feeds, articles, rules, history, transfers and settings, with their logins. Downloads are
          not in it.
        </p>
        <div className="row">
          <Button disabled={isBusy} onClick={() => run(backUp())}>
            Back up…
          </Button>
          <Button disabled={isBusy} onClick={() => run(restore())}>
            Restore…
          </Button>
        </div>
      </Section>
      <Section title="Snapshots">
        <p className="muted">Weir makes one each day and before each restore, and keeps a week of them.</p>
        {files.length > 0 && (
          <ul className="boxed lines" aria-label="Snapshots">
            {files.map(({ path, createdAt, size }) => (
              <li key={path} className="row" title={path}>
                <span className="grow clipped">
                  {/before-restore[^\\/]*$/.test(path) ? 'Before a restore' : 'Daily'},{' '}
                  {formatMoment(Date.parse(createdAt))}
                </span>
                <span className="muted">{formatSize(size)}</span>
                <Button look="link" disabled={isBusy} onClick={() => run(restore(path))}>
                  Restore this…
                </Button>
              </li>
            ))}
          </ul>
        )}
      </Section>
    </>
  )
}
