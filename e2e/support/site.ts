import { createHash } from 'node:crypto'
import type { IncomingHttpHeaders, IncomingMessage, RequestListener } from 'node:http'
import { listenOnLoopback } from './loopback'

type Headers = Record<string, string>

export interface SiteRequest {
  /** With its query string. */
  path: string
  /** 0 until the answer has begun. */
  readonly status: number
  headers: IncomingHttpHeaders
}

export interface Site {
  url(path: string): string
  /** Serves or replaces a page. A path without a query string also answers requests that have one. */
  serve(path: string, body: string | Buffer | RequestListener, headers?: Headers): void
  /** Without the window's requests for an icon, which come whenever a feed's row is in view. */
  requests: SiteRequest[]
  iconRequests: SiteRequest[]
  close(): Promise<void>
}

function isUnchanged({ headers }: IncomingMessage, etag: string, modified: string): boolean {
  if (headers['if-none-match']) return headers['if-none-match'] === etag
  return Date.parse(headers['if-modified-since'] ?? '') >= Date.parse(modified)
}

function staticPage(body: string | Buffer, modifiedMs: number): RequestListener {
  const validators = {
    etag: `"${createHash('sha1').update(body).digest('hex')}"`,
    'last-modified': new Date(modifiedMs).toUTCString(),
  }
  return (request, response) => {
    for (const [name, value] of Object.entries(validators)) {
      if (!response.hasHeader(name)) response.setHeader(name, value)
    }
    if (isUnchanged(request, String(response.getHeader('etag')), String(response.getHeader('last-modified')))) {
      response.writeHead(304).end()
    } else {
      response.end(body)
    }
  }
}

export async function startSite(): Promise<Site> {
  const pages = new Map<string, { answer: RequestListener; headers: Headers }>()
  const requests: SiteRequest[] = []
  const iconRequests: SiteRequest[] = []
  let modifiedMs = Date.now() - 24 * 60 * 60 * 1000

  const server = await listenOnLoopback((request, response) => {
    const path = request.url ?? '/'
    const log = request.headers.accept?.startsWith('image/') ? iconRequests : requests
    log.push({
      path,
      headers: request.headers,
      get status() {
        return response.headersSent ? response.statusCode : 0
      },
    })
    const page = pages.get(path) ?? pages.get(path.replace(/\?.*/, ''))
    if (!page) return void response.writeHead(404).end('Not found')
    for (const [name, value] of Object.entries(page.headers)) response.setHeader(name, value)
    page.answer(request, response)
  })
  const url = (path: string): string => new URL(path, server.origin).href

  return {
    url,
    serve(path, body, headers = {}) {
      // Last-Modified counts whole seconds, so each version gets a second of its own.
      modifiedMs += 1000
      const answer = typeof body === 'function' ? body : staticPage(body, modifiedMs)
      const { pathname, search } = new URL(url(path))
      pages.set(pathname + search, { answer, headers })
    },
    requests,
    iconRequests,
    close: server.close,
  }
}
