import type { Command } from 'commander'
import { check } from '../shared/api/contract'
import { type Access, accessSchema, readHeaders } from '../shared/model/feed'
import { InputError } from '../shared/util/errors'
import { given, repeated } from './values'

export interface AccessFlags {
  cookie?: string
  header?: string[]
  user?: string
  userAgent?: string
  proxy?: string
  trustHost?: string[]
}

export function withAccessFlags(command: Command): Command {
  return command
    .option('--cookie <cookie>', 'sent only to the feed’s own site, e.g. "uid=1; pass=abc"')
    .option('--header <header>', 'a header as "Name: value" (repeatable)', repeated)
    .option('--user <user:password>', 'basic authentication')
    .option('--user-agent <name>', 'what Weir calls itself to this site')
    .option('--proxy <url>', 'an http://, https:// or socks5:// proxy')
    .option(
      '--trust-host <host>',
      'another host that may be sent the cookie, headers and password (repeatable)',
      repeated,
    )
}

export function accessFrom(
  { cookie, header, user, userAgent, proxy, trustHost }: AccessFlags,
  before?: Access,
): Access {
  const [username, ...password] = user?.split(':') ?? []
  if (user && password.length === 0) throw new InputError('--user takes USER:PASSWORD')
  const login = user === undefined ? {} : { username, password: password.join(':') }
  const changes = {
    cookie,
    userAgent,
    proxy,
    headers: header && readHeaders(header),
    trustedHosts: trustHost?.filter(Boolean),
  }
  return check(accessSchema, { ...before, ...given(changes), ...login })
}
