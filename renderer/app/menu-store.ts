import { create } from 'zustand'
import type { Command } from '../../shared/api/commands'
import { useCompact } from '../ui/compact'
import type { Point } from '../ui/list-keys'

export const useMenu = create<{ open: (Point & { name: Command['menu']; opener: Element | null }) | null }>(() => ({
  open: null,
}))

/** Shows one of the menu bar's menus at a point. */
export function openContextMenu(name: Command['menu'], { x, y }: Point): void {
  useMenu.setState({ open: { name, x, y, opener: document.activeElement } })
}

export function closeContextMenu(): void {
  const opener = useMenu.getState().open?.opener
  useMenu.setState({ open: null })
  if (opener instanceof HTMLElement) opener.focus()
}

// A menu is placed once, for the layout that it opened in.
useCompact.subscribe(closeContextMenu)
