import { messageOf, WeirError } from '../../../shared/util/errors'
import { MIB } from '../../../shared/util/units'
import { isStored } from '../../platform/storage/format'
import { lineAt, readTextFile } from '../../platform/storage/read-input'

export async function readYamlFile(path: string): Promise<Record<string, unknown>> {
  const text = (await readTextFile(path)).replace(/\r\n?/g, '\n')
  if (text.length > MIB) throw new WeirError(`${path} is larger than the limit of 1 MB for a config`)
  const { parseDocument } = (await import('yaml')).default
  const document = parseDocument(text, { merge: true, prettyErrors: false })
  const [fault] = document.errors
  if (fault) {
    const line = lineAt(text, fault.pos[0])
    const hasOddSpace = text.split('\n')[line - 1]?.includes('\u00a0')
    const cause = hasOddSpace ? 'it has a no-break space; type a plain one' : fault.message
    throw new WeirError(`${path}, line ${line}: this is not valid YAML: ${cause}`)
  }
  let root: unknown
  try {
    root = document.toJS({ maxAliasCount: 10_000 })
  } catch (error) {
    throw new WeirError(`${path}: this is not valid YAML: ${messageOf(error)}`)
  }
  if (!isStored(root)) throw new WeirError(`${path}: it must hold keys with their values, as in “feed_urls:”`)
  return root
}
