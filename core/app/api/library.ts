import { checkFolder } from '../../platform/settings/settings-store'
import type { Services } from '../parts'
import type { Area } from './area'

export function libraryHandlers({ library, rescans }: Services): Area<'library'> {
  return {
    'library.list': ({ infoHash, unplacedOnly }) =>
      library.list(unplacedOnly).filter((entry) => !infoHash || entry.infoHash === infoHash),
    'library.retry': () => library.retry(),
    'library.settled': () => library.catchUpWithNew(),
    'library.example': ({ rule, title }) => {
      checkFolder('library', rule.library ?? '')
      return library.example(rule, title)
    },
    'library.rescan': () => rescans.send(),
  }
}
