import { isDeepStrictEqual } from 'node:util'
import type { Reason } from '../../shared/model/reason'
import { describeReason } from '../../shared/rules/reason-words'
import { maskSecrets } from '../../shared/util/secrets'

/** Hides passkeys in a failure's params, as an error's message may quote an address. */
export function maskReason({ code, params }: Reason): Reason {
  const masked = Object.entries(params).map(([key, value]) => [
    key,
    typeof value === 'string' ? maskSecrets(value) : value,
  ])
  return { code, params: Object.fromEntries(masked) } as Reason
}

/** Whether a take already has this reason. A sentence from an older history has only its words to compare. */
export function isSameReason(stored: Reason | null, reason: Reason): boolean {
  return stored?.code === 'text' ? stored.params.text === describeReason(reason) : isDeepStrictEqual(stored, reason)
}
