import { TOPICS, type WeirEvent } from '../../shared/api/events'
import { Serial } from '../platform/serial'
import { type Reopen, restore } from './backup/restore'
import type { Connection } from './owner/connection'
import type { OwnerKind } from './owner/lines'
import { lockOrConnect } from './owner/lock'
import type { Opening } from './parts'
import { openRun, type Run } from './run'

/** The application without a window. A restore ends one run and begins the next, while callers stay connected. */
export type Weir = Run

/** The caller holds the folder's lock, or opens it read-only. */
export async function openWeir(opening: Opening): Promise<Weir> {
  const listeners = new Set<(event: WeirEvent) => void>()
  const restores = new Serial()
  let reopening: Promise<unknown> | null = null
  let isStarted = false

  function emit(event: WeirEvent): void {
    for (const listener of listeners) listener(event)
  }

  async function open(): Promise<Run> {
    const opened = await openRun(opening, ({ path, dryRun }) =>
      restores.run(() => restore(path, dryRun, run.services, reopen)),
    )
    opened.subscribe(emit)
    return opened
  }

  const reopen: Reopen = (between) => {
    const done = run
      .close()
      .then(between)
      .finally(async () => {
        run = await open()
        reopening = null
        if (isStarted) run.start()
        emit({ type: 'reopened' })
        emit({ type: 'changed', topics: [...TOPICS] })
      })
    reopening = done.catch(() => {})
    return done
  }

  let run = await open()
  return {
    get services() {
      return run.services
    },
    get web() {
      return run.web
    },
    call: (name, input) => (reopening ? reopening.then(() => run.call(name, input)) : run.call(name, input)),
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    start() {
      isStarted = true
      run.start()
    },
    interrupt: () => run.interrupt(),
    async close() {
      isStarted = false
      run.interrupt()
      await restores.idle()
      await run.close()
    },
  }
}

/** Opens the config folder as its owner, or connects to the app or server that owns it. Others are told `pid`. */
export async function openOrConnect(opening: Opening, kind: OwnerKind, pid = process.pid): Promise<Weir | Connection> {
  const lock = await lockOrConnect(opening.configDir, { kind, pid })
  if ('owner' in lock) return lock
  try {
    const weir = await openWeir(opening)
    lock.serve(weir)
    const { close } = weir
    return Object.assign(weir, { close: () => close().finally(() => lock.close()) })
  } catch (error) {
    lock.close()
    throw error
  }
}
