import { type Layout, layoutSchema } from '../../shared/model/settings'

const KEY = `weir layout ${location.pathname}`

/** Each browser keeps a layout of its own, since a phone and a desktop cannot share one. */
export function loadDeviceLayout(): Layout {
  try {
    return layoutSchema.parse(JSON.parse(localStorage.getItem(KEY) ?? '{}'))
  } catch {
    return layoutSchema.parse({})
  }
}

export function saveDeviceLayout(layout: Layout): void {
  localStorage.setItem(KEY, JSON.stringify(layout))
}
