import { flushSync } from 'react-dom'
import { create } from 'zustand'
import type { View } from '../../shared/api/commands'
import { stopChoosing } from '../ui/choosing'
import { isCompact, useCompact } from '../ui/compact'
import { closeContextMenu } from './menu-store'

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

interface Navigation {
  view: View
  settingsPage: SettingsPage
  /** The views that Back returns to, latest last. Each is there once at most. */
  earlier: View[]
  /** Which pane of each view the compact layout shows, from 0 for its first list. */
  panes: Partial<Record<View, number>>
}

export const useNavigation = create<Navigation>(() => ({ view: 'rss', settingsPage: 'RSS', earlier: [], panes: {} }))

export function paneOf(view: View): number {
  return isCompact() ? (useNavigation.getState().panes[view] ?? 0) : 0
}

export function usePane(view: View): number {
  useCompact()
  return useNavigation(() => paneOf(view))
}

/** Changes a view's pane, and leaves the focus and the current view as they are. */
export function setPane(view: View, pane: number): void {
  if (!isCompact() || pane === paneOf(view)) return
  stopChoosing()
  useNavigation.setState(({ panes }) => ({ panes: { ...panes, [view]: pane } }))
}

/** Closes the panes and the menu of an item that has gone, so that the next tap cannot act on its successor. */
export function returnToList(view: View): void {
  if (isCompact() && useNavigation.getState().view === view) closeContextMenu()
  setPane(view, 0)
}

export function showPane(view: View, pane: number): void {
  if (!isCompact()) return
  flushSync(() => setPane(view, pane))
  focusView()
}

/** Focuses the first of the selectors that the visible view has. */
export function focusInView(...selectors: string[]): void {
  const view = document.querySelector('.view:not([hidden])')
  const found = selectors.flatMap((selector) => [...(view?.querySelectorAll<HTMLElement>(selector) ?? [])])
  found.find((element) => getComputedStyle(element).visibility === 'visible')?.focus()
}

/** Focuses what the visible view is mainly about. On a phone that is never a field, which would raise the keyboard. */
export function focusView(): void {
  if (isCompact()) focusInView('.bottom-pane', '.settings', '[role=grid]', '[role=listbox]')
  else focusInView('.settings-pages [role=listbox]', '[role=grid]', '.empty button', '[role=listbox]', 'input')
}

export function showView(view: View, page?: SettingsPage): void {
  const before = useNavigation.getState()
  const earlier = [...before.earlier, before.view].filter((other) => other !== view)
  stopChoosing()
  if (page) setPane('settings', 1)
  flushSync(() => useNavigation.setState({ view, earlier, settingsPage: page ?? before.settingsPage }))
  focusView()
}

export function showRuleSettings(): void {
  showView('settings', 'RSS')
  document.getElementById('rules')?.scrollIntoView()
  if (!isCompact()) focusInView('#rules input')
}
