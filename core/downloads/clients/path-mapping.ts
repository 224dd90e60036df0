import { join } from 'node:path'
import type { ClientDraft } from '../../../shared/model/client'

/** A client's path as this computer knows it. The longest mapped folder that holds it wins. */
export function mapPath(path: string, mappings: ClientDraft['pathMappings'] = []): string {
  const withSlashes = (text: string): string => `${text.replaceAll('\\', '/')}/`.replace(/\/+/g, '/')
  const mapping = mappings
    .filter(({ from }) => withSlashes(path).startsWith(withSlashes(from)))
    .sort((a, b) => b.from.length - a.from.length)[0]
  return mapping ? join(mapping.to, withSlashes(path).slice(withSlashes(mapping.from).length, -1)) : path
}
