import { setMaxListeners } from 'node:events'
import { WeirError } from '../../shared/util/errors'

export interface Closing {
  /** Aborts when Weir starts to close. Every part shares it. */
  signal: AbortSignal
  close(): void
}

export function newClosing(): Closing {
  const controller = new AbortController()
  // Every request and program under way listens.
  setMaxListeners(0, controller.signal)
  return { signal: controller.signal, close: () => controller.abort(new WeirError('Weir is closing')) }
}
