import { create } from 'zustand'
import { bridge } from '../app/bridge'

const screen = matchMedia('(width < 860px), (pointer: coarse)')
const fits = (): boolean => Boolean(bridge.isBrowser) && screen.matches

/** Whether the layout is the one for phones and tablets: one pane at a time, with targets for fingers. */
export const useCompact = create<boolean>(fits)
export const isCompact = useCompact.getState

function apply(): void {
  useCompact.setState(fits(), true)
  document.documentElement.classList.toggle('compact', fits())
}

/** An on-screen keyboard covers the page without resizing it, so dialogs are fitted to the part that is left. */
function noteVisiblePart(): void {
  if (!visualViewport || !bridge.isBrowser || visualViewport.scale > 1.01) return
  const { style } = document.documentElement
  style.setProperty('--visible-top', `${visualViewport.offsetTop}px`)
  style.setProperty('--visible-height', `${visualViewport.height}px`)
}

function keepFieldInView(): void {
  if (isCompact() && document.activeElement?.matches('dialog :is(input, textarea)'))
    document.activeElement.scrollIntoView({ block: 'nearest' })
}

apply()
screen.addEventListener('change', apply)
visualViewport?.addEventListener('resize', noteVisiblePart)
visualViewport?.addEventListener('resize', keepFieldInView)
visualViewport?.addEventListener('scroll', noteVisiblePart)
