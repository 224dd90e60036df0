import { Agent, buildConnector } from 'undici'
import { isPrivateName, lookupPublic, privateAddressError } from './addresses'

export { fetch } from 'undici'

/** Connects to public addresses only. A literal address is never looked up, so it is checked apart. */
export function publicAgent(): Agent {
  const connect = buildConnector({ lookup: lookupPublic })
  return new Agent({
    connect: (target, done) =>
      isPrivateName(target.hostname) ? done(privateAddressError(target.hostname), null) : connect(target, done),
  })
}
