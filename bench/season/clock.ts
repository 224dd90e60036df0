import { syncBuiltinESMExports } from 'node:module'
import timers from 'node:timers/promises'

export interface Clock {
  set(time: number): void
  restore(): void
}

/** Takes over this process's date. A pause, such as that between an indexer's queries, passes without being waited for. */
export function takeOverClock(): Clock {
  const [RealDate, realSleep, realNow] = [Date, timers.setTimeout, performance.now.bind(performance)]
  let [ahead, slept] = [0, 0]
  const now = (): number => RealDate.now() + ahead
  globalThis.Date = new Proxy(RealDate, {
    construct: (target, given) => Reflect.construct(target, given.length > 0 ? given : [now()]),
    get: (target, key) => (key === 'now' ? now : Reflect.get(target, key)),
  })
  performance.now = () => realNow() + slept
  timers.setTimeout = (milliseconds = 0, value, options) => {
    slept += milliseconds
    return realSleep(0, value, options)
  }
  syncBuiltinESMExports()
  return {
    set(time) {
      ahead = time - RealDate.now()
    },
    restore() {
      globalThis.Date = RealDate
      timers.setTimeout = realSleep
      Reflect.deleteProperty(performance, 'now')
      syncBuiltinESMExports()
    },
  }
}
