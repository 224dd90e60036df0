import { writeFile } from 'atomically'
import { WeirError } from '../../shared/errors'
import { runImport } from '../imports/importer'
import { exportOpml } from '../imports/opml'
import { findProfiles } from '../imports/qbittorrent/locate'
import { exportRules } from '../imports/weir-rules'
import { expandHome } from '../paths'
import type { Services } from '../services'
import { PRIVATE } from '../storage/damage'
import { diskCause } from '../storage/disk-errors'
import type { Area } from './area'

export function importHandlers(services: Services): Area<'imports' | 'exports'> {
  return {
    'imports.find': findProfiles,
    'imports.run': ({ kind, path, dryRun }) => runImport(services, kind, expandHome(path), dryRun),
    async 'exports.run'({ kind, path }) {
      const made =
        kind === 'opml'
          ? exportOpml(services.feeds.all.filter(({ source }) => source.kind === 'feed'))
          : exportRules(services)
      if (path === undefined) return made
      await writeFile(path, made.text, PRIVATE).catch((error) => {
        throw new WeirError(`Cannot save ${path}: ${diskCause(error)}`)
      })
      return made
    },
  }
}
