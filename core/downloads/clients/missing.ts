import { because } from '../../../shared/model/reason'
import type { Removal, TransferDetails } from '../../../shared/model/transfer'
import { describeReason } from '../../../shared/rules/reason-words'
import {
  type Activity,
  AT_REST,
  allStay,
  type Destination,
  NO_DETAILS,
  NOTHING_DELETED,
} from '../transfers/destination'
import { NeedsUser } from '../transfers/refusals'

/** Stands in for an unknown client, as in an imported rule. It refuses, and never falls back to the engine. */
export function missingClient(name: string): Destination {
  const reason = because('no-such-client', { client: name })
  const message = describeReason(reason)
  const refuse = (): Promise<never> => Promise.reject(new NeedsUser(reason))
  return {
    seesFiles: false,
    add: refuse,
    pause: refuse,
    resume: refuse,
    recheck: refuse,
    move: refuse,
    chooseFiles: refuse,
    track(): void {},
    remove: async (_transfer, deleteFiles): Promise<Removal> =>
      deleteFiles ? allStay('its client is no longer there') : NOTHING_DELETED,
    activityOf: (): Activity => ({ ...AT_REST, state: 'error', message }),
    detailsOf: async (): Promise<TransferDetails> => NO_DETAILS,
  }
}
