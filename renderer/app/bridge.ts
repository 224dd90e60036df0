import type { Caller } from '../../shared/api/contract'
import type { Bridge, WindowCalls, WindowEvent } from '../../shared/api/desktop'
import type { Topic } from '../../shared/api/events'
import { fromReply } from '../../shared/api/reply'
import { browserBridge } from '../browser/browser-bridge'

const page = window as { weir?: Bridge }
page.weir ??= browserBridge
export const bridge = page.weir

export const call: Caller<WindowCalls> = async (name, input) => fromReply<never>(await bridge.call(name, input))

/** Calls that stop, in core too, when the signal aborts. Only for those that take a ticket. */
export function until(signal: AbortSignal): Caller<WindowCalls> {
  return (name, input) => {
    signal.throwIfAborted()
    const ticket = crypto.getRandomValues(new Uint32Array(4)).join('-')
    const abandon = (): void => void call('calls.abandon', { ticket }).catch(() => {})
    signal.addEventListener('abort', abandon)
    return call(name, { ...input, ticket }).finally(() => signal.removeEventListener('abort', abandon))
  }
}

const listeners = new Set<(event: WindowEvent) => void>()
bridge.subscribe((event) => {
  for (const listener of listeners) listener(event)
})

export function onEvent(listener: (event: WindowEvent) => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function onChange(topics: readonly Topic[], listener: () => void): () => void {
  return onEvent(
    (event) =>
      (event.type === 'reopened' ||
        (event.type === 'changed' && topics.some((topic) => event.topics.includes(topic)))) &&
      listener(),
  )
}
