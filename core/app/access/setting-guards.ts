import { CLIENT_FIELDS, declaredUse, isChangeable, SETTING_FIELDS } from '../../../shared/api/browser-access'
import { machineSchema, portableSchema, type Settings } from '../../../shared/model/settings'
import { admitFields, showFields } from './fields'
import type { Guards, Needs } from './guard'

const BLANK: Settings = { ...portableSchema.parse({}), ...machineSchema.parse({}) }

export function settingGuards({ call, services, masker }: Needs): Guards {
  const show = (settings: Settings): Settings => showFields(SETTING_FIELDS, settings, BLANK)
  return {
    'settings.get': async () => show(await call('settings.get', {})),
    async 'settings.set'({ changes }) {
      const { current } = services.settings
      const admitted = Object.entries(admitFields(SETTING_FIELDS, changes, current, masker.mask(show(current))))
      const open = admitted.filter(([key]) => isChangeable(declaredUse(SETTING_FIELDS, key)))
      return show(await call('settings.set', { changes: Object.fromEntries(open) }))
    },
    'clients.list': async () => showFields(CLIENT_FIELDS, await call('clients.list', {}), { user: '' }),
  }
}
