import type { FetchedDocument } from '../../platform/fetch/document'
import type { Choice, Wanted } from '../../takes/details-page'
import type { Finders, PageText } from './read-page'

// These run in worker threads, which load the DOM only when they first need it.

export async function readPage({
  document,
  finders,
}: {
  document: FetchedDocument
  finders: Finders
}): Promise<PageText> {
  return (await import('./read-page')).readPage(document, finders)
}

export async function checkXPath(expression: string): Promise<void> {
  return (await import('./read-page')).checkXPath(expression)
}

export async function findTorrentOnPage({
  document,
  wanted,
}: {
  document: FetchedDocument
  wanted: Wanted
}): Promise<Choice> {
  return (await import('../../takes/details-page')).chooseTorrent(document, wanted)
}

declare module '../../platform/workers/worker-pool' {
  interface WorkerTasks {
    checkXPath: typeof checkXPath
    findTorrentOnPage: typeof findTorrentOnPage
    readPage: typeof readPage
  }
}
