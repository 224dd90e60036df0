import type { Removal, TransferDetails } from '../../../shared/model/transfer'
import {
  type Activity,
  AT_REST,
  allStay,
  type Destination,
  NO_DETAILS,
  NOTHING_DELETED,
} from '../transfers/destination'
import { NeedsUser } from '../transfers/refusals'

export const NO_SUCH_CLIENT = 'There is no client named'

/** Stands in for an unknown client, as in an imported rule. It refuses, and never falls back to the engine. */
export function missingClient(name: string): Destination {
  const message = `${NO_SUCH_CLIENT} “${name}”`
  const refuse = (): Promise<never> => Promise.reject(new NeedsUser(message))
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
