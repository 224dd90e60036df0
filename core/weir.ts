import { type Api, calls } from '../shared/api'
import { implement } from '../shared/contract'
import { articleHandlers } from './api/articles'
import { clientHandlers } from './api/clients'
import { feedHandlers } from './api/feeds'
import { generalHandlers } from './api/general'
import { importHandlers } from './api/imports'
import { withPageStages } from './api/page-stages'
import { pipeHandlers } from './api/pipes'
import { ruleHandlers } from './api/rules'
import { transferHandlers } from './api/transfers'
import type { Connection } from './owner/connection'
import type { OwnerKind } from './owner/lines'
import { lockOrConnect } from './owner/lock'
import { createServices, type Opening, type Services } from './services'

/** The application without a window. */
export interface Weir extends Api {
  services: Services
  /** Starts the schedule, the transfers and the sync. A one-off command never does. */
  start(): void
  /** Stops everything and saves what is unsaved. Takes under way are finished at the next start. */
  close(): Promise<void>
}

async function close(services: Services): Promise<void> {
  const {
    scheduler,
    fetcher,
    engine,
    workers,
    refresher,
    runner,
    sync,
    settings,
    articles,
    feeds,
    transferStore,
    history,
  } = services
  scheduler.stop()
  services.filterRunner.close()
  services.collector.stop()
  await Promise.all([
    fetcher.close(),
    engine.close(),
    services.clients.close(),
    sync.close(),
    services.publisher.close(),
  ])
  workers.close()
  await refresher.idle()
  await runner.settled()
  await Promise.all([services.fullTexts.idle(), services.collector.idle()])
  const saves = await Promise.allSettled([
    articles.flush().then(() => feeds.flush()),
    transferStore.flush(),
    history.idle(),
    settings.idle(),
  ])
  for (const save of saves) if (save.status === 'rejected') throw save.reason
}

/** The caller holds the folder's lock, or opens it read-only. */
export async function openWeir(opening: Opening): Promise<Weir> {
  const services = createServices(opening)
  if (!opening.readOnly) await Promise.all([services.taker.recover(), services.sync.exchange()])
  return {
    services,
    call: implement(calls, {
      ...pipeHandlers(services),
      ...withPageStages(services, feedHandlers(services)),
      ...articleHandlers(services),
      ...ruleHandlers(services),
      ...transferHandlers(services),
      ...clientHandlers(services),
      ...importHandlers(services),
      ...generalHandlers(services),
    }),
    subscribe: (listener) => services.events.subscribe(listener),
    start() {
      services.sync.start()
      services.engine.start()
      services.clients.start()
      services.publisher.start()
      services.scheduler.start()
    },
    close: () => close(services),
  }
}

/** Opens the config folder as its owner, or connects to the app or server that owns it. */
export async function openOrConnect(opening: Opening, kind: OwnerKind): Promise<Weir | Connection> {
  const lock = await lockOrConnect(opening.configDir, kind)
  if ('owner' in lock) return lock
  try {
    const weir = await openWeir(opening)
    lock.serve(weir)
    return { ...weir, close: () => weir.close().finally(() => lock.close()) }
  } catch (error) {
    lock.close()
    throw error
  }
}
