import { stat } from 'node:fs/promises'
import { isAbsolute } from 'node:path'
import { InputError } from '../../../shared/util/errors'
import type { Services } from '../parts'
import type { Area } from './area'

export function backupHandlers({ snapshots }: Services, restore: Area<'backups'>['backups.restore']): Area<'backups'> {
  return {
    async 'backups.save'({ path }) {
      const isOther = (await stat(path).catch(() => null))?.isFile() === false
      if (!isAbsolute(path) || isOther) throw new InputError(`Give a file to save the backup in; ${path} is not one`)
      return snapshots.saveTo(path)
    },
    'backups.list': () => snapshots.list(),
    'backups.daily': () => snapshots.takeIfSettledIn(),
    'backups.restore': restore,
  }
}
