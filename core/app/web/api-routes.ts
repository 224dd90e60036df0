import { setTimeout as sleep } from 'node:timers/promises'
import { type Context, Hono, type MiddlewareHandler } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { stream, streamSSE } from 'hono/streaming'
import type { Api } from '../../../shared/api/api'
import { type Reply, toReply } from '../../../shared/api/reply'
import { HEARTBEAT_MS, MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE } from '../../../shared/model/web'
import { MIB } from '../../../shared/util/units'
import { parseJson } from '../../platform/storage/json'
import type { Uploads } from './uploads'

/** Room for the ids of every article of 2,000 feeds, after Select All. */
const MAX_CALL_BYTES = 32 * MIB
const MAX_UNSENT_EVENTS = 10_000

interface Needs {
  api: Api
  uploads: Uploads
  isSignedIn(c: Context): boolean
}

function limitedTo(maxSize: number, refusal: string): MiddlewareHandler {
  return bodyLimit({ maxSize, onError: (c) => c.text(refusal, 413) })
}

/** Null if the reply takes longer than a heartbeat. */
function unlessSlow(reply: Promise<Reply>): Promise<Reply | null> {
  const timer = new AbortController()
  return Promise.race([reply, sleep(HEARTBEAT_MS, null, timer)]).finally(() => timer.abort())
}

/** A slow answer is preceded by spaces, so that a proxy does not give up on it. */
async function answer(c: Context, reply: Promise<Reply>): Promise<Response> {
  const quick = await unlessSlow(reply)
  if (quick) return c.json(quick)
  c.header('x-accel-buffering', 'no')
  return stream(c, async (body) => {
    do await body.write(' ')
    while (!(await unlessSlow(reply)))
    await body.write(JSON.stringify(await reply))
  })
}

/** It ends with its session, or when the browser has stopped reading. The first heartbeat says that it is open. */
function streamEvents(c: Context, { api, isSignedIn }: Needs): Response {
  c.header('x-accel-buffering', 'no')
  return streamSSE(c, async (events) => {
    let unsent = 0
    function send(event: object | null): void {
      if (!isSignedIn(c) || ++unsent > MAX_UNSENT_EVENTS) events.abort()
      else void events.writeSSE({ data: JSON.stringify(event) }).then(() => unsent--)
    }
    const ended = new Promise<void>((resolve) => events.onAbort(resolve))
    const unsubscribe = api.subscribe(send)
    const heartbeat = setInterval(send, HEARTBEAT_MS, null).unref()
    send(null)
    await ended
    unsubscribe()
    clearInterval(heartbeat)
  })
}

/** The contract over HTTP, for a browser that has signed in. */
export function apiRoutes(needs: Needs): Hono {
  const { api, uploads, isSignedIn } = needs
  return new Hono()
    .use(async (c, next) => (isSignedIn(c) ? next() : c.text('Sign in first.', 401)))
    .get('/events', (c) => (c.req.method === 'HEAD' ? c.body(null) : streamEvents(c, needs)))
    .post('/calls/:name', limitedTo(MAX_CALL_BYTES, 'That is too much for one request.'), async (c) =>
      answer(c, toReply(api.call(c.req.param('name') as never, parseJson(await c.req.text()) as never))),
    )
    .post('/uploads', limitedTo(MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE), async (c) =>
      c.text(await uploads.add(c.req.query('name') ?? '', new Uint8Array(await c.req.arrayBuffer()))),
    )
}
