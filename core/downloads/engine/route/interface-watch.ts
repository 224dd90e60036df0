import { messageOf } from '../../../../shared/util/errors'
import { SECOND } from '../../../../shared/util/units'
import type { Binding } from '../protocol'
import { findBinding } from './find-binding'
import { monitorRoutes } from './linux-routing'

const POLL_MS = SECOND / 2
/** How often to poll while the system reports changes by itself. */
const SLOW_POLL_MS = 15 * SECOND

/** Reports what `findBinding` finds, now and whenever the network may have changed, until the signal aborts. */
export function watchInterface(name: string, signal: AbortSignal, report: (found: Binding | string) => void): void {
  let isMonitored = process.platform === 'linux'
  let state: 'idle' | 'looking' | 'outdated' = 'idle'
  let timer: NodeJS.Timeout | undefined

  async function look(): Promise<void> {
    if (signal.aborted) return
    if (state !== 'idle') {
      state = 'outdated'
      return
    }
    state = 'looking'
    clearTimeout(timer)
    const found = await findBinding(name).catch((error) => `The routes of ${name} cannot be read: ${messageOf(error)}`)
    if (signal.aborted) return
    report(found)
    timer = setTimeout(look, state !== 'looking' ? 0 : isMonitored ? SLOW_POLL_MS : POLL_MS).unref()
    state = 'idle'
  }

  function onMonitorEnd(): void {
    isMonitored = false
    void look()
  }

  if (isMonitored) signal.addEventListener('abort', monitorRoutes(look, onMonitorEnd))
  void look()
}
