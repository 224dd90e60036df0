import type { Calls } from '../../../shared/api/api'
import type { Handlers } from '../../../shared/api/contract'

/** The handlers of the calls whose names start with one of the prefixes. */
export type Area<Prefix extends string> = Pick<Handlers<Calls>, Extract<keyof Calls, `${Prefix}.${string}`>>
