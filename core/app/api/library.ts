import type { Services } from '../parts'
import type { Area } from './area'

export function libraryHandlers({ library, rescans }: Services): Area<'library'> {
  return {
    'library.list': ({ infoHash }) => library.list().filter((entry) => !infoHash || entry.infoHash === infoHash),
    'library.retry': () => library.retry(),
    'library.settled': () => library.catchUpWithNew(),
    'library.example': ({ rule, title }) => library.example(rule, title),
    'library.rescan': () => rescans.send(),
  }
}
