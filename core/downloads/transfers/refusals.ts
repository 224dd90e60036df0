import { WeirError } from '../../../shared/util/errors'

/** The torrent is not what was asked for. Trying again would not change that. */
export class Refusal extends WeirError {}

/** Trying again would do harm until the user has put something right, as with a wrong password. */
export class NeedsUser extends WeirError {}

/** The other client is down. The take is tried again for as long as that lasts. */
export class ClientDown extends WeirError {}
