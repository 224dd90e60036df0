import { writeFile } from 'atomically'
import { WeirError } from '../../../shared/util/errors'
import { expandHome } from '../../platform/paths'
import { PRIVATE } from '../../platform/storage/damage'
import { diskCause } from '../../platform/storage/disk-errors'
import type { Services } from '../parts'
import type { Area } from './area'

/** The adapters and their parsers are loaded when asked for, which most runs never do. */
export function importHandlers(services: Services): Area<'imports' | 'exports'> {
  return {
    'imports.find': async () => (await import('../../compat/qbittorrent/locate')).findProfiles(),
    'imports.run': async ({ kind, path, dryRun }) =>
      (await import('../../compat/importer')).runImport(services, kind, expandHome(path), dryRun),
    async 'exports.run'({ kind, path }) {
      const made =
        kind === 'opml'
          ? (await import('../../compat/opml/import')).exportOpml(services.feeds.all)
          : await (await import('../../compat/weir-rules')).exportRules(services)
      if (path === undefined) return made
      await writeFile(path, made.text, PRIVATE).catch((error) => {
        throw new WeirError(`Cannot save ${path}: ${diskCause(error)}`)
      })
      return made
    },
  }
}
