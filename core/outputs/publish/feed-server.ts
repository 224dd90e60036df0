import { hash, timingSafeEqual } from 'node:crypto'
import { type Context, Hono } from 'hono'
import { etag } from 'hono/etag'
import { InputError, messageOf } from '../../../shared/util/errors'
import { maskSecrets } from '../../../shared/util/secrets'
import { isLoopbackName } from '../../platform/fetch/addresses'
import { OWN_ANSWER } from '../../platform/fetch/own-answers'
import { listen } from '../../platform/http/listen'
import type { Binding, Listening } from '../../platform/http/setting-server'
import { NoSourceAnswered } from '../../sources/filtered/apply-sets'
import type { Documents } from './documents'

export interface PublishBinding extends Binding {
  token: string
}

const NO_SUCH_FEED = 'There is no such feed. Ask for /?config=NAME, where config/NAME.xml is in the config folder.\n'

function isToken(given: string, token: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', token, 'buffer'))
}

/** The content type is read from the document, since an output filter may turn a feed into HTML or text. */
function typeOf(document: string): string {
  if (/^\s*[[{]/.test(document)) return 'application/json'
  const root = /<(rss|feed|html)[\s>]/i.exec(document.slice(0, 2000))?.[1]?.toLowerCase() ?? ''
  return { rss: 'application/rss+xml', feed: 'application/atom+xml', html: 'text/html' }[root] ?? 'text/plain'
}

function send(c: Context, document: string | null): Response {
  if (document === null) return c.text(NO_SUCH_FEED, 404)
  return c.body(document, 200, { 'content-type': `${typeOf(document)}; charset=utf-8` })
}

/** Serves `/?config=NAME` and `/feeds/ID.xml`. */
export function serveFeeds({ host, port, token }: PublishBinding, documents: Documents): Promise<Listening> {
  if (!isLoopbackName(host) && !token)
    throw new InputError(`Publishing on ${host} needs a token, since others can reach it`)
  const app = new Hono()
  app.use(async (c, next) => {
    // A feed's content is untrusted, so a browser that opens it must run none of it.
    c.header('content-security-policy', "default-src 'none'; sandbox")
    c.header('x-content-type-options', 'nosniff')
    if (!token) c.header(OWN_ANSWER.header, OWN_ANSWER.value)
    const given = c.req.query('token') ?? c.req.header('authorization')?.replace(/^Bearer /i, '') ?? ''
    if (token && !isToken(given, token)) return c.text('The token is missing or wrong\n', 401)
    // A web page could otherwise point a name of its own at loopback, and read the passkeys in these feeds.
    if (!token && !isLoopbackName(new URL(c.req.url).hostname))
      return c.text('Without a token, only localhost may be asked for\n', 403)
    if (!['GET', 'HEAD'].includes(c.req.method)) return c.text('Only GET is answered\n', 405)
    return next()
  }, etag())
  app.get('/', async (c) => {
    const name = c.req.query('config')
    if (name === undefined) return send(c, null)
    return send(c, await documents.ofConfig(name, `${new URL(c.req.url).origin}/?config=${encodeURIComponent(name)}`))
  })
  app.get('/feeds/:file{\\w+\\.xml}', async (c) => {
    const id = c.req.param('file').replace('.xml', '')
    return send(c, await documents.ofFeed(id, `${new URL(c.req.url).origin}${c.req.path}`))
  })
  app.notFound((c) => send(c, null))
  app.onError((error, c) => c.text(`${maskSecrets(messageOf(error))}\n`, error instanceof NoSourceAnswered ? 502 : 500))
  return listen(app, { host, port, purpose: 'publish' })
}
