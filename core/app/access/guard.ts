import type { Api, Calls } from '../../../shared/api/api'
import type { Handlers } from '../../../shared/api/contract'
import type { Services } from '../parts'
import type { Masker } from './masker'
import type { Places } from './places'

/** Each stands in for a call that a browser may make only within limits. */
export type Guards = Partial<Handlers<Calls>>

export interface Needs {
  /** Calls as the owner. */
  call: Api['call']
  services: Services
  masker: Masker
  places: Places
  pathOfUpload(token: string): string | undefined
}
