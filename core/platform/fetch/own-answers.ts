import { newId } from '../ids'

/**
 * The header by which the fetcher knows a feed that this very process publishes without a token, whatever name, port
 * or redirect led there. Such a feed holds passkeys, and nothing but being on this machine was needed to get it.
 */
export const OWN_ANSWER = { header: 'weir-publisher', value: newId() }
