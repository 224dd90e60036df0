import { plural } from '../../shared/util/units'

const MAX_NAMED = 10

/** The first few names, since there may be thousands. */
export function nameSome(names: string[]): string {
  return (
    names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '')
  )
}

export function noteEmptyFolders(paths: string[]): string[] {
  if (paths.length === 0) return []
  return [`Left out ${plural(paths.length, 'empty folder')} (${nameSome(paths)}). Moving a feed to a folder makes it`]
}
