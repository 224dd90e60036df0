import type { Layout, Settings } from '../../shared/settings'
import { call } from '../app/bridge'
import { liveStore } from '../app/live'
import { showError } from '../app/toasts'

export const useSettings = liveStore(['settings'], () => call('settings.get', {}), {} as Settings)

/** Shows at once, and is taken back if Weir refuses it. */
export async function changeSettings(changes: Partial<Settings>): Promise<void> {
  useSettings.setState(changes)
  await call('settings.set', { changes }).finally(useSettings.reload)
}

export function changeLayout(changes: Partial<Layout>): void {
  changeSettings({ layout: { ...useSettings.getState().layout, ...changes } }).catch(showError)
}
