import { flushSync } from 'react-dom'
import { create } from 'zustand'
import type { View } from '../../shared/api/commands'

export const SETTINGS_PAGES = [
  'RSS',
  'Downloads',
  'Library',
  'Clients',
  'Notices',
  'Network',
  'Web',
  'Appearance',
  'Sync',
  'Backup',
] as const
export type SettingsPage = (typeof SETTINGS_PAGES)[number]

export const useNavigation = create<{ view: View; settingsPage: SettingsPage }>(() => ({
  view: 'rss',
  settingsPage: 'RSS',
}))

/** Focuses the first of the selectors that the visible view has. */
export function focusInView(...selectors: string[]): void {
  const view = document.querySelector('.view:not([hidden])')
  const [target] = selectors.flatMap((selector) => view?.querySelector<HTMLElement>(selector) ?? [])
  target?.focus()
}

/** Focuses what the visible view is mainly about. */
export function focusView(): void {
  focusInView('[role=grid]', '.empty button', '[role=listbox]', 'input')
}

export function showView(view: View, settingsPage = useNavigation.getState().settingsPage): void {
  flushSync(() => useNavigation.setState({ view, settingsPage }))
  focusView()
}

export function showRuleSettings(): void {
  showView('settings', 'RSS')
  document.getElementById('rules')?.scrollIntoView()
  focusInView('#rules input')
}
