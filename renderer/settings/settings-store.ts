import type { Layout, Settings } from '../../shared/model/settings'
import { bridge, call } from '../app/bridge'
import { liveStore } from '../app/live'
import { showError } from '../app/toasts'
import { loadDeviceLayout, saveDeviceLayout } from '../browser/device-layout'

/** Changes that core has not confirmed yet. Settings that were fetched before them must not undo them. */
const unsaved = new Set<Partial<Settings>>()

const deviceOnly: { layout?: Layout } = bridge.isBrowser ? { layout: loadDeviceLayout() } : {}

export async function fetchSettings(): Promise<Settings> {
  const unsavedBefore = [...unsaved]
  return Object.assign(await call('settings.get', {}), ...unsavedBefore, ...unsaved, deviceOnly)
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
  const layout = { ...useSettings.getState().layout, ...changes }
  if (!bridge.isBrowser) return void changeSettings({ layout }).catch(showError)
  useSettings.setState(Object.assign(deviceOnly, { layout }))
  saveDeviceLayout(layout)
}
