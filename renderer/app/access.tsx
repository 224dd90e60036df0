import type { ReactNode } from 'react'
import type { Calls } from '../../shared/api/api'
import {
  declaredUse,
  type Fields,
  isChangeable,
  isForBrowsers,
  SETTING_FIELDS,
  WHERE_TO_CHANGE,
} from '../../shared/api/browser-access'
import type { Settings } from '../../shared/model/settings'
import { bridge } from './bridge'

export const mayCall = (name: keyof Calls): boolean => !bridge.isBrowser || isForBrowsers(name)

export const mayChange = (fields: Fields, field: string): boolean =>
  !bridge.isBrowser || isChangeable(declaredUse(fields, field))

export const maySet = (setting: keyof Settings): boolean => mayChange(SETTING_FIELDS, setting)

export const maySee = (setting: keyof Settings): boolean =>
  !bridge.isBrowser || declaredUse(SETTING_FIELDS, setting) !== undefined

/** Stands in for what a browser may not use. `what` ends with its verb, as in "Backups are made". */
export function Elsewhere({ what }: { what: string }): ReactNode {
  return <p className="hint">{`${what} ${WHERE_TO_CHANGE}.`}</p>
}

export function ReadOnlyUnless({ may, children }: { may: boolean; children: ReactNode }): ReactNode {
  if (may) return children
  return (
    <fieldset disabled className="form read-only">
      {children}
    </fieldset>
  )
}

/** A setting's controls, which a browser gets whole, read-only or not at all. */
export function ForSetting({ setting, children }: { setting: keyof Settings; children: ReactNode }): ReactNode {
  return maySee(setting) && <ReadOnlyUnless may={maySet(setting)}>{children}</ReadOnlyUnless>
}
