import { type Api, calls } from '../../../shared/api/api'
import { isForBrowsers, WHERE_TO_CHANGE } from '../../../shared/api/browser-access'
import { check } from '../../../shared/api/contract'
import { InputError, messageOf, RanAway, WeirError } from '../../../shared/util/errors'
import type { Services } from '../parts'
import { feedGuards } from './feed-guards'
import { fileGuards } from './file-guards'
import type { Guards, Needs } from './guard'
import { Masker } from './masker'
import { pageLinkFor } from './page-link'
import { Places } from './places'
import { savingGuards } from './saving-guards'
import { settingGuards } from './setting-guards'

/**
 * The contract as a signed-in browser has it: only the calls and fields that are declared open, and every answer, error
 * and event masked. It serves one run, so a restore needs a new one.
 */
export function browserApi(api: Api, services: Services, pathOfUpload: (token: string) => string | undefined): Api {
  const masker = new Masker(services)
  const call: Api['call'] = (name, input) => api.call(name, input)
  const needs: Needs = { call, services, masker, places: new Places(services), pathOfUpload }
  const guards: Guards = { ...feedGuards(needs), ...savingGuards(needs), ...fileGuards(needs), ...settingGuards(needs) }

  async function answer(name: string, sent: unknown): Promise<unknown> {
    if (!Object.hasOwn(calls, name)) throw new InputError(`There is no call named ${name}`)
    if (!isForBrowsers(name)) throw new InputError(`A browser may not do that. Do it ${WHERE_TO_CHANGE}`)
    const input = check(calls[name].input, sent) as never
    // This answer alone is masked by its own rule.
    if (name === 'articles.pageLink') return pageLinkFor(needs, (input as { id: string }).id)
    const guard = guards[name]
    return masker.mask(await (guard ? guard(input) : call(name, sent as never)))
  }

  return {
    call: (name, input) =>
      answer(name, input).catch((error) => {
        const Kind = [InputError, RanAway].find((kind) => error instanceof kind) ?? WeirError
        throw new Kind(masker.mask(messageOf(error)))
      }) as never,
    subscribe: (listener) => api.subscribe((event) => listener(event.type === 'changed' ? event : masker.mask(event))),
  }
}
