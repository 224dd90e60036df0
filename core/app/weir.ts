import { type Api, calls } from '../../shared/api/api'
import { implement } from '../../shared/api/contract'
import { messageOf } from '../../shared/util/errors'
import { newClosing } from '../platform/closing'
import { articleHandlers } from './api/articles'
import { clientHandlers } from './api/clients'
import { feedHandlers } from './api/feeds'
import { folderHandlers } from './api/folders'
import { generalHandlers } from './api/general'
import { importHandlers } from './api/imports'
import { libraryHandlers } from './api/library'
import { noticeHandlers } from './api/notices'
import { pageHandlers } from './api/pages'
import { pipeHandlers } from './api/pipes'
import { ruleHandlers } from './api/rules'
import { showHandlers } from './api/shows'
import { transferHandlers } from './api/transfers'
import type { Connection } from './owner/connection'
import type { OwnerKind } from './owner/lines'
import { lockOrConnect } from './owner/lock'
import { createServices, type Opening, type Services } from './parts'

/** The application without a window. */
export interface Weir extends Api {
  services: Services
  /** Starts the schedule, the transfers and the sync. A one-off command never does. */
  start(): void
  /** Cuts the work under way short. `close` must still follow. */
  interrupt(): void
  /** Stops everything and saves what is unsaved. Takes under way are finished at the next start. */
  close(): Promise<void>
}

/** The closing signal has stopped what makes work. Then comes the work under way, then what it leaves unsaved. */
async function close(parts: Services): Promise<void> {
  await Promise.all(
    [parts.fetcher, parts.engine, parts.clients, parts.sync, parts.publisher].map((part) => part.close()),
  )
  parts.workers.close()

  await parts.refresher.idle()
  await parts.showUpkeep.idle()
  await parts.runner.settled()
  await parts.notices.idle()
  await Promise.all([parts.fullTexts.idle(), parts.collector.idle(), parts.library.idle()])

  const saves = await Promise.allSettled([
    parts.articles.flush().then(() => parts.feeds.flush()),
    parts.transferStore.flush(),
    parts.history.idle(),
    parts.settings.idle(),
  ])
  for (const save of saves) if (save.status === 'rejected') throw save.reason
}

/** The caller holds the folder's lock, or opens it read-only. */
export async function openWeir(opening: Opening): Promise<Weir> {
  const closing = newClosing()
  const services = createServices(opening, closing.signal)
  if (!opening.readOnly)
    await Promise.all([
      services.taker.recover(),
      services.sync.exchange(),
      services.subscriptions.dropLostSources().catch((error) => services.log.error(messageOf(error))),
    ])
  return {
    services,
    call: implement(calls, {
      ...feedHandlers(services),
      ...folderHandlers(services),
      ...pipeHandlers(services),
      ...pageHandlers(services),
      ...articleHandlers(services),
      ...ruleHandlers(services),
      ...showHandlers(services),
      ...libraryHandlers(services),
      ...transferHandlers(services),
      ...clientHandlers(services),
      ...noticeHandlers(services),
      ...importHandlers(services),
      ...generalHandlers(services),
    }),
    subscribe: (listener) => services.events.subscribe(listener),
    start() {
      services.sync.start()
      services.engine.start()
      services.clients.start()
      services.publisher.start()
      services.library.start()
      services.scheduler.start()
      services.notices.start()
    },
    interrupt: closing.close,
    close() {
      closing.close()
      return close(services)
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
    return { ...weir, close: () => weir.close().finally(() => lock.close()) }
  } catch (error) {
    lock.close()
    throw error
  }
}
