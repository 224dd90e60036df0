import { setMaxListeners } from 'node:events'
import { WeirError } from '../../shared/util/errors'

export interface Closing {
  /** The one sign, for every part, that Weir is closing. */
  signal: AbortSignal
  close(): void
}

export function newClosing(): Closing {
  const controller = new AbortController()
  // Every request and program under way listens.
  setMaxListeners(0, controller.signal)
  return { signal: controller.signal, close: () => controller.abort(new WeirError('Weir is closing')) }
}
