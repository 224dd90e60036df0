import { writeFile } from 'atomically'
import { WeirError } from '../../shared/errors'
import { expandHome } from '../paths'
import type { Services } from '../services'
import { PRIVATE } from '../storage/damage'
import { diskCause } from '../storage/disk-errors'
import type { Area } from './area'

/** The adapters and their parsers are loaded when asked for, which most runs never do. */
export function importHandlers(services: Services): Area<'imports' | 'exports'> {
  return {
    'imports.find': async () => (await import('../imports/qbittorrent/locate')).findProfiles(),
    'imports.run': async ({ kind, path, dryRun }) =>
      (await import('../imports/importer')).runImport(services, kind, expandHome(path), dryRun),
    async 'exports.run'({ kind, path }) {
      const made =
        kind === 'opml'
          ? (await import('../imports/opml')).exportOpml(
              services.feeds.all.filter(({ source }) => source.kind === 'feed'),
            )
          : (await import('../imports/weir-rules')).exportRules(services)
      if (path === undefined) return made
      await writeFile(path, made.text, PRIVATE).catch((error) => {
        throw new WeirError(`Cannot save ${path}: ${diskCause(error)}`)
      })
      return made
    },
  }
}
