import { check } from '../../../shared/api/contract'
import { type TargetDraft, type TargetView, targetDraftSchema } from '../../../shared/model/notice'
import { InputError } from '../../../shared/util/errors'
import { tidyTarget } from '../../outputs/notices/addresses'
import { newTarget } from '../../outputs/notices/target-store'
import type { Services } from '../parts'
import type { Area } from './area'

export function noticeHandlers({ notices, targets, clients, engine }: Services): Area<'notices' | 'problems'> {
  const view = (id: string): TargetView => notices.list().find((target) => target.id === id) as TargetView

  /** A saved token is for its own server, and never follows the address to another. */
  function merged(id: string | undefined, changes: Partial<TargetDraft>): TargetDraft {
    const saved = id === undefined ? undefined : targets.get(id)
    const draft = check(targetDraftSchema, { name: '', ...saved, ...changes })
    if (saved && draft.type !== saved.type) throw new InputError('A target cannot change its type. Add another')
    const isElsewhere = URL.parse(draft.url)?.origin !== URL.parse(saved?.url ?? '')?.origin
    return isElsewhere && changes.token === undefined ? { ...draft, token: '' } : draft
  }

  return {
    'notices.list': () => notices.list(),
    'notices.add': async ({ target }) => view(await notices.save(target)),
    'notices.edit': async ({ id, changes }) => view(await notices.save(merged(id, changes), id)),
    'notices.remove': ({ id }) => notices.remove(id),
    async 'notices.test'({ id, changes }) {
      const isSaved = id !== undefined && Object.keys(changes).length === 0
      const target = isSaved ? targets.get(id) : newTarget(tidyTarget(merged(id, changes)))
      await notices.test(target)
      return { message: target.type === 'program' ? 'The program ran.' : 'The test notice was sent.' }
    },
    'notices.flush': ({ retry }) => notices.flush(retry ? 'retrying' : 'now'),
    async 'problems.list'() {
      await Promise.all([clients.catchUp(), engine.catchUp()])
      return notices.problems()
    },
  }
}
