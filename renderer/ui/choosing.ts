import { create } from 'zustand'
import { useCompact } from './compact'
import type { Choice } from './selection'

/** Whether taps choose rows instead of opening them. It is `started` until the first row is tapped. */
export const useChoosing = create<'off' | 'started' | 'on'>(() => 'off')

export function stopChoosing(): void {
  useChoosing.setState('off', true)
}

// The wide layout has no button that would end it.
useCompact.subscribe(stopChoosing)

/** How a tap changes the choice while several are being chosen, and otherwise null. The first drops any older choice. */
export function choiceOfTap(): Choice | null {
  const state = useChoosing.getState()
  if (state === 'off') return null
  useChoosing.setState('on', true)
  return state === 'started' ? 'only' : 'toggle'
}
