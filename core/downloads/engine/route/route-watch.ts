import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Settings } from '../../../../shared/model/settings'
import { parseProxy } from '../../../../shared/util/proxy'
import { SECOND } from '../../../../shared/util/units'
import type { Binding } from '../protocol'
import { watchInterface } from './interface-watch'
import { checkProxy } from './proxy-check'

const CHECK_DEAD_PROXY_MS = 3 * SECOND
const CHECK_LIVE_PROXY_MS = 10 * SECOND

/** Whether the engine may run, and how. A null `problem` is not known yet. */
export type Route = { isOpen: true; binding: Binding | null } | { isOpen: false; problem: string | null }

const UNKNOWN: Route = { isOpen: false, problem: null }

/** Watches the chosen interface and proxy. A change of either setting needs a new watch. */
export class RouteWatch {
  current: Route = UNKNOWN
  /** While the engine has nothing to do, a proxy that works is not checked again. */
  isIdle = false
  readonly #proxy: string
  readonly #onChange: () => void
  readonly #watching = new AbortController()
  #checkingProxy = new AbortController()
  #found: Binding | string | null = null

  /** `onChange` is never called before this returns. */
  constructor({ networkInterface, torrentProxy }: Settings, onChange: () => void) {
    this.#proxy = torrentProxy
    this.#onChange = onChange
    if (networkInterface) watchInterface(networkInterface, this.#watching.signal, (found) => this.#onInterface(found))
    else if (torrentProxy) void this.#watchProxy(null, this.#checkingProxy.signal)
    else this.current = { isOpen: true, binding: null }
  }

  close(): void {
    this.#watching.abort()
    this.#checkingProxy.abort()
  }

  #onInterface(found: Binding | string): void {
    if (isDeepStrictEqual(found, this.#found)) return
    this.#found = found
    this.#checkingProxy.abort()
    this.#checkingProxy = new AbortController()
    if (typeof found === 'string') this.#set({ isOpen: false, problem: found })
    else if (!this.#proxy) this.#set({ isOpen: true, binding: found })
    else {
      this.#set(UNKNOWN)
      void this.#watchProxy(found, this.#checkingProxy.signal)
    }
  }

  async #watchProxy(binding: Binding | null, signal: AbortSignal): Promise<void> {
    const proxy = parseProxy(this.#proxy)
    const check = async (): Promise<string | null> =>
      proxy
        ? checkProxy(proxy, binding, signal)
        : 'The proxy’s address cannot be read. Correct it in Settings → Network'
    while (!signal.aborted) {
      if (!this.isIdle || !this.current.isOpen) {
        const problem = await check()
        if (!signal.aborted) this.#set(problem ? { isOpen: false, problem } : { isOpen: true, binding })
      }
      const wait = this.current.isOpen ? CHECK_LIVE_PROXY_MS : CHECK_DEAD_PROXY_MS
      await sleep(wait, null, { signal, ref: false }).catch(() => {})
    }
  }

  #set(route: Route): void {
    if (isDeepStrictEqual(route, this.current)) return
    this.current = route
    this.#onChange()
  }
}
