import { getConnInfo } from '@hono/node-server/conninfo'
import { type Context, Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { getCookie } from 'hono/cookie'
import { serialize } from 'hono/utils/cookie'
import * as z from 'zod'
import { check } from '../../../shared/api/contract'
import type { Greeting } from '../../../shared/model/web'
import { formatDuration, SECOND } from '../../../shared/util/units'
import type { EventLog } from '../../platform/event-log'
import { digest } from '../../platform/ids'
import { parseJson } from '../../platform/storage/json'
import type { Storage } from '../../platform/storage/json-file'
import { MAX_SESSION_MS, type SignIns } from './sign-ins'

interface Needs {
  signIns: SignIns
  storage: Storage
  log: EventLog
}

const MAX_SIGN_IN_BYTES = 8192
const BROWSERS = {
  Edg: 'Edge',
  Firefox: 'Firefox',
  FxiOS: 'Firefox',
  Chrome: 'Chrome',
  CriOS: 'Chrome',
  Safari: 'Safari',
}
const SYSTEMS = ['iPhone', 'iPad', 'Android', 'Windows', 'Mac', 'Linux']

function deviceOf(userAgent = ''): string {
  const browser = Object.entries(BROWSERS).find(([token]) => userAgent.includes(token))?.[1] ?? 'A browser'
  const system = SYSTEMS.find((name) => userAgent.includes(name))
  return system ? `${browser} on ${system}` : browser
}

/** Cookies ignore ports, so two Weirs on one computer need a name each. */
function cookieName({ storage }: Needs): string {
  return `weir-${digest(storage.configDir)}`
}

/** With no Path, the cookie belongs to the folder that the browser sees the page in, whatever a proxy does to it. */
function setToken(c: Context, needs: Needs, token: string): void {
  const secure = c.req.header('origin')?.startsWith('https:')
  const maxAge = token ? MAX_SESSION_MS / SECOND : 0
  c.header('set-cookie', serialize(cookieName(needs), token, { httpOnly: true, sameSite: 'Strict', secure, maxAge }))
}

/** The id of the request's session, if it has one that is still good. */
export function sessionOf(c: Context, needs: Needs): string | null {
  return needs.signIns.use(getCookie(c, cookieName(needs)))
}

/** Asking whether one is signed in, signing in, and signing out. */
export function sessionRoutes(needs: Needs, build: string): Hono {
  const { signIns, log } = needs
  return new Hono()
    .get('/session', (c) => c.json({ sessionId: sessionOf(c, needs), build } satisfies Greeting))
    .post(bodyLimit({ maxSize: MAX_SIGN_IN_BYTES }), async (c) => {
      const { password } = check(z.object({ password: z.string() }), parseJson(await c.req.text()))
      const [from = 'an unknown address', device] = [
        getConnInfo(c).remote.address,
        deviceOf(c.req.header('user-agent')),
      ]
      const result = await signIns.signIn(password, from, device)
      if (result.kind === 'too-soon') {
        const seconds = Math.ceil(result.waitMs / SECOND)
        c.header('retry-after', String(seconds))
        return c.text(`There were too many wrong passwords. Try again in ${formatDuration(seconds * SECOND)}.`, 429)
      }
      if (result.kind === 'wrong') {
        log.warn(`A wrong password for the web interface came from ${from}`)
        return c.text('That is not the password.', 401)
      }
      log.info(`${device} signed in from ${from}`)
      setToken(c, needs, result.token)
      return c.body(null, 204)
    })
    .delete(async (c) => {
      const id = sessionOf(c, needs)
      if (id) await signIns.end(id)
      setToken(c, needs, '')
      return c.body(null, 204)
    })
}
