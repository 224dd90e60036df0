import type { Services } from '../parts'
import type { Area } from './area'

export function undoHandlers({ undo, undoStore }: Services): Area<'undo'> {
  return {
    'undo.list': () => undoStore.all,
    'undo.run': ({ id }) => undo.run(id),
  }
}
