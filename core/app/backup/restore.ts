import { rm } from 'node:fs/promises'
import type { RestoreReport } from '../../../shared/model/backup'
import { WeirError } from '../../../shared/util/errors'
import { newClosing } from '../../platform/closing'
import { NewerFormat } from '../../platform/storage/format'
import { createServices, type Services } from '../parts'
import { newerBackup, unpackBackup } from './archive'
import { carryOver } from './carry-over'
import { reportOn } from './report'
import { decideRestore, unpackedIn } from './swap'

/** Closes Weir, runs `between`, and opens Weir again whatever came of that. */
export type Reopen = (between: () => Promise<void>) => Promise<void>

/** The backup is first opened like any config folder, which migrates it and finds what does not read. */
export async function restore(
  path: string,
  dryRun: boolean,
  present: Services,
  reopen: Reopen,
): Promise<RestoreReport> {
  const { configDir } = present.storage
  const [unpacked, closing] = [unpackedIn(configDir), newClosing()]
  const alerts: string[] = []
  try {
    await rm(unpacked, { recursive: true, force: true })
    const createdAt = await unpackBackup(path, unpacked)
    const opening = { configDir: unpacked, host: present.host, onAlert: (alert: string) => alerts.push(alert) }
    const backed = createServices(opening, closing.signal)
    const report = reportOn(backed, present, createdAt)
    if (alerts.length > 0) throw new WeirError(`${path} holds a file that does not read. Nothing was changed.`)
    if (dryRun) return report
    await reopen(async () => {
      report.savedTo = await present.snapshots.takeBeforeRestore()
      await carryOver(present, backed)
      await decideRestore(configDir)
    })
    return report
  } catch (error) {
    throw error instanceof NewerFormat ? newerBackup(path) : error
  } finally {
    closing.close()
    await rm(unpacked, { recursive: true, force: true, maxRetries: 3 })
  }
}
