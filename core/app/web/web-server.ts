import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Hono } from 'hono'
import { compress } from 'hono/compress'
import { etag } from 'hono/etag'
import { HTTPException } from 'hono/http-exception'
import { getPath } from 'hono/utils/url'
import type { Api } from '../../../shared/api/api'
import { PAGE_FILES, PAGE_POLICY } from '../../../shared/api/page'
import { InputError, messageOf } from '../../../shared/util/errors'
import { listen } from '../../platform/http/listen'
import type { Listening } from '../../platform/http/setting-server'
import { digest } from '../../platform/ids'
import { browserApi } from '../access/browser-api'
import type { Services } from '../parts'
import { apiRoutes } from './api-routes'
import { ownOriginsOnly, readPublicAddress } from './origins'
import { readPem } from './pem'
import { sessionOf, sessionRoutes } from './session-routes'
import { Uploads } from './uploads'
import type { WebBinding } from './web-interface'

const HEADERS = {
  'content-security-policy': PAGE_POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
}

/** The page holds nothing of the user's, and shows the sign-in form, so anybody may load it. */
async function addPage(app: Hono, dir: string): Promise<{ build: string }> {
  let build = ''
  for (const [path, type] of PAGE_FILES) {
    const content = await readFile(join(dir, path))
    const headers = { 'content-type': type, 'cache-control': 'no-cache', etag: `"${digest(content)}"` }
    app.get(path.replace('index.html', ''), etag(), (c) => c.body(content, 200, headers))
    build = digest(build + headers.etag)
  }
  return { build }
}

export async function serveWeb(binding: WebBinding, api: Api, services: Services): Promise<Listening> {
  const { host, port, certificate, key } = binding
  const address = readPublicAddress(binding.address)
  const prefix = decodeURI(address?.pathname ?? '/')
  const uploads = new Uploads(join(services.storage.configDir, 'cache', 'uploads'))

  // The page's links are relative, so a proxy may pass the sub-path on or take it off.
  const withoutPrefix = (path: string): string => (path.startsWith(prefix) ? path.slice(prefix.length - 1) : path)
  const app = new Hono({ getPath: (request) => withoutPrefix(getPath(request)) })
  app.use((c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value)
    return next()
  })
  app.use(ownOriginsOnly(host, address), compress())
  const { build } = await addPage(app, join(services.host.bundleDir, 'renderer'))
  app.route('/', sessionRoutes(services, build))
  app.route(
    '/api',
    apiRoutes({
      api: browserApi(api, services, (token) => uploads.pathOf(token)),
      uploads,
      isSignedIn: (c) => sessionOf(c, services) !== null,
    }),
  )
  app.notFound((c) =>
    `${c.req.path}/` === prefix
      ? c.redirect(address?.pathname ?? '/')
      : c.text('There is no such page. Under a sub-path, put the whole address in the setting webAddress.', 404),
  )
  app.onError((error, c) =>
    c.text(messageOf(error), error instanceof HTTPException ? error.status : error instanceof InputError ? 400 : 500),
  )

  const secure = certificate || key ? { readPem: () => readPem(certificate, key) } : {}
  const server = await listen(app, { host, port, purpose: 'serve the web interface', ...secure })
  return { port: server.port, close: () => server.close().finally(() => uploads.clear()) }
}
