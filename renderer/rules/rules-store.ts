import type { RuleView } from '../../shared/model/rule'
import { call } from '../app/bridge'
import { liveStore } from '../app/live'

/** Null until the first answer. */
export const useRules = liveStore<RuleView[] | null>(['rules'], () => call('rules.list', {}), null)
