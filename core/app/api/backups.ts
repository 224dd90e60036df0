import { realpath, stat } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { InputError } from '../../../shared/util/errors'
import { isWithin } from '../../downloads/engine/files/known-folders'
import { STATE, USER_FOLDERS } from '../backup/contents'
import type { Services } from '../parts'
import type { Area } from './area'

/** There a backup would replace a stored file, or be packed into every later backup. */
async function isAmongStored(path: string, configDir: string): Promise<boolean> {
  const real = (one: string): Promise<string> => realpath(one).catch(() => one)
  const [target, root] = [join(await real(dirname(path)), basename(path)), await real(configDir)]
  const stored = [...STATE, ...USER_FOLDERS, 'run'].map((name) => join(root, name))
  return [...stored, ...(await Promise.all(stored.map(real)))].some((one) => isWithin(target, one))
}

export function backupHandlers(
  { snapshots, storage }: Services,
  restore: Area<'backups'>['backups.restore'],
): Area<'backups'> {
  return {
    async 'backups.save'({ path }) {
      const isOther = (await stat(path).catch(() => null))?.isFile() === false
      if (!isAbsolute(path) || isOther) throw new InputError(`Give a file to save the backup in; ${path} is not one`)
      if (await isAmongStored(path, storage.configDir))
        throw new InputError(`${path} is among the files that Weir backs up. Save the backup somewhere else.`)
      return snapshots.saveTo(path)
    },
    'backups.list': () => snapshots.list(),
    'backups.daily': () => snapshots.takeIfSettledIn(),
    'backups.restore': restore,
  }
}
