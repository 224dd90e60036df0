import { type Api, type Calls, calls } from '../../shared/api/api'
import { type Handlers, implement } from '../../shared/api/contract'
import { messageOf } from '../../shared/util/errors'
import { newClosing } from '../platform/closing'
import { articleHandlers } from './api/articles'
import { backupHandlers } from './api/backups'
import { clientHandlers } from './api/clients'
import { feedHandlers } from './api/feeds'
import { folderHandlers } from './api/folders'
import { generalHandlers } from './api/general'
import { importHandlers } from './api/imports'
import { libraryHandlers } from './api/library'
import { noticeHandlers } from './api/notices'
import { pageHandlers } from './api/pages'
import { pipeHandlers } from './api/pipes'
import { placeHandlers } from './api/places'
import { ruleHandlers } from './api/rules'
import { showHandlers } from './api/shows'
import { transferHandlers } from './api/transfers'
import { undoHandlers } from './api/undo'
import { webHandlers } from './api/web'
import { finishRestore } from './backup/swap'
import { createServices, type Opening, type Services } from './parts'
import { WebInterface } from './web/web-interface'

/** The application without a window, from one opening of its config folder to the closing. */
export interface Run extends Api {
  services: Services
  web: WebInterface
  /** Starts the schedule, the transfers and the sync. A one-off command never does. */
  start(): void
  /** Cuts the work under way short. `close` must still follow. */
  interrupt(): void
  /** Stops everything and saves what is unsaved. Takes under way are finished at the next start. */
  close(): Promise<void>
}

/** The closing signal has stopped what makes work. Then comes the work under way, then what it leaves unsaved. */
async function close(parts: Services, web: WebInterface): Promise<void> {
  await Promise.all(
    [parts.fetcher, parts.engine, parts.clients, parts.sync, parts.publisher, web].map((part) => part.close()),
  )
  parts.workers.close()

  await parts.refresher.idle()
  await parts.showUpkeep.idle()
  await parts.runner.settled()
  await parts.notices.idle()
  await Promise.all([parts.fullTexts.idle(), parts.collector.idle(), parts.library.idle()])
  await parts.snapshots.idle()
  await parts.signIns.idle()
  await parts.flush()
}

export async function openRun(opening: Opening, restore: Handlers<Calls>['backups.restore']): Promise<Run> {
  const unrestored = opening.readOnly ? [] : await finishRestore(opening.configDir)
  const closing = newClosing()
  const services = createServices(opening, closing.signal)
  const web: WebInterface = new WebInterface(services, async (binding) =>
    (await import('./web/web-server')).serveWeb(binding, run, services),
  )
  for (const message of unrestored) services.log.alert(message)
  if (!opening.readOnly)
    await Promise.all([
      services.taker.recover(),
      services.sync.exchange(),
      services.undoStore.sweep().catch((error) => services.log.error(messageOf(error))),
      services.subscriptions.dropLostSources().catch((error) => services.log.error(messageOf(error))),
    ])
  services.history.compactIfDue()
  const run: Run = {
    services,
    web,
    call: implement(calls, {
      ...feedHandlers(services),
      ...folderHandlers(services),
      ...placeHandlers(services),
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
      ...undoHandlers(services),
      ...webHandlers(services, web),
      ...generalHandlers(services, web),
      ...backupHandlers(services, restore),
    }),
    subscribe: (listener) => services.events.subscribe(listener),
    start() {
      services.sync.start()
      services.engine.start()
      services.clients.start()
      services.publisher.start()
      web.start()
      services.library.start()
      services.scheduler.start()
      services.notices.start()
    },
    interrupt: closing.close,
    close() {
      closing.close()
      return close(services, web)
    },
  }
  return run
}
