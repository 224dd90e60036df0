import type { IncomingHttpHeaders, ServerResponse } from 'node:http'
import { json } from 'node:stream/consumers'
import type { SentNotice } from '../../shared/model/notice'
import { listenOnLoopback } from './loopback'

export interface Posted {
  path: string
  headers: IncomingHttpHeaders
  body: SentNotice & Record<string, unknown>
}

/** Stands in for a webhook or a chat service. */
export interface Inbox {
  url(path: string): string
  /** Every request, and those that were answered with success. */
  tries: Posted[]
  taken: Posted[]
  /** While set, it answers in place of the usual 204, and the request does not count as taken. */
  misbehave: ((response: ServerResponse) => unknown) | null
  /** What a webhook has taken, as "event title". */
  told(): string[]
  close(): Promise<void>
}

export async function startInbox(): Promise<Inbox> {
  const server = await listenOnLoopback(async (request, response) => {
    const body = (await json(request).catch(() => null)) as Posted['body'] | null
    if (!body) return void response.destroy()
    const posted = { path: request.url ?? '', headers: request.headers, body }
    inbox.tries.push(posted)
    if (inbox.misbehave) return void inbox.misbehave(response)
    inbox.taken.push(posted)
    response.writeHead(204).end()
  })
  const inbox: Inbox = {
    url: (path) => new URL(path, server.origin).href,
    tries: [],
    taken: [],
    misbehave: null,
    told: () => inbox.taken.map(({ body }) => `${body.event} ${body.title}`),
    close: server.close,
  }
  return inbox
}
