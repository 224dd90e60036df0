import type { Layout, Settings } from '../../shared/model/settings'
import { call } from '../app/bridge'
import { liveStore } from '../app/live'
import { showError } from '../app/toasts'

/** Changes that core has not confirmed yet. Settings that were fetched before them must not undo them. */
const unsaved = new Set<Partial<Settings>>()

async function fetchSettings(): Promise<Settings> {
  const unsavedBefore = [...unsaved]
  return Object.assign(await call('settings.get', {}), ...unsavedBefore, ...unsaved)
}

export const useSettings = liveStore(['settings'], fetchSettings, {} as Settings)

/** Shows the change at once, and takes it back if core refuses it. */
export async function changeSettings(changes: Partial<Settings>): Promise<void> {
  useSettings.setState(changes)
  unsaved.add(changes)
  try {
    await call('settings.set', { changes })
  } finally {
    unsaved.delete(changes)
    await useSettings.reload()
  }
}

export function changeLayout(changes: Partial<Layout>): void {
  changeSettings({ layout: { ...useSettings.getState().layout, ...changes } }).catch(showError)
}
