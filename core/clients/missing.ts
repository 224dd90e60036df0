import type { TransferDetails } from '../../shared/transfer'
import { NeedsUser } from '../takes/refusals'
import { type Activity, AT_REST, type Destination, NO_DETAILS } from '../transfers/destination'

export const NO_SUCH_CLIENT = 'There is no client named'

/** Stands for a name that no client has, as in an imported rule. Nothing goes to the engine in its place. */
export function missingClient(name: string): Destination {
  const message = `${NO_SUCH_CLIENT} “${name}”`
  const refuse = (): Promise<void> => Promise.reject(new NeedsUser(message))
  return {
    seesFiles: false,
    add: refuse,
    pause: refuse,
    resume: refuse,
    track(): void {},
    whyFilesStay: async (): Promise<string> => 'its client is no longer there',
    async remove(): Promise<void> {},
    activityOf: (): Activity => ({ ...AT_REST, state: 'error', message }),
    detailsOf: async (): Promise<TransferDetails> => NO_DETAILS,
  }
}
