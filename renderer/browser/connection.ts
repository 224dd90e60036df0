import { create } from 'zustand'
import type { WeirEvent } from '../../shared/api/events'
import { type Greeting, HEARTBEAT_MS } from '../../shared/model/web'
import { WeirError } from '../../shared/util/errors'
import { SECOND } from '../../shared/util/units'

const RETRY_MS = 2 * SECOND
const SILENCE_MS = 2.5 * HEARTBEAT_MS
const UNREACHABLE = 'Weir cannot be reached'

interface Connection {
  state: 'starting' | 'signed-out' | 'open' | 'lost'
  /** Set once the page has been let in, and kept while the connection is lost. */
  greeting: Greeting | null
}

export const useConnection = create<Connection>(() => ({ state: 'starting', greeting: null }))

let deliver: (event: WeirEvent) => void = () => {}
let attempt = new AbortController()
let timer = 0

/** Ends the present attempt to connect, and whatever was planned after it. */
function disconnect(): void {
  attempt.abort()
  attempt = new AbortController()
  clearTimeout(timer)
}

function lose(): void {
  disconnect()
  useConnection.setState({ state: 'lost' })
  timer = window.setTimeout(connect, RETRY_MS)
}

/** A network that has gone says nothing, so silence counts as a loss. */
function expectToHear(): void {
  clearTimeout(timer)
  timer = window.setTimeout(lose, SILENCE_MS)
}

function listen(greeting: Greeting, signal: AbortSignal): void {
  const source = new EventSource('api/events')
  signal.addEventListener('abort', () => source.close())
  let isFirst = true
  // The stream also ends with its session, which asking again at once finds out.
  source.onerror = () => (isFirst ? lose() : void connect())
  source.onmessage = ({ data }) => {
    expectToHear()
    const event: WeirEvent | null = JSON.parse(data)
    if (event) deliver(event)
    if (!isFirst) return
    isFirst = false
    const wasOpenBefore = useConnection.getState().greeting !== null
    useConnection.setState({ state: 'open', greeting })
    if (wasOpenBefore) deliver({ type: 'reopened' })
  }
}

/** A page that is out of sight holds no connection, as a browser allows only six to one server. */
export async function connect(): Promise<void> {
  disconnect()
  if (document.hidden) return
  expectToHear()
  const { signal } = attempt
  try {
    const greeting: Greeting = await (await fetch('session', { signal })).json()
    const before = useConnection.getState().greeting
    // Loading again takes what an ended session had seen off the screen, and brings the page of a newer Weir.
    if (before && (!greeting.sessionId || greeting.build !== before.build)) return location.reload()
    if (greeting.sessionId) return listen(greeting, signal)
    disconnect()
    useConnection.setState({ state: 'signed-out' })
  } catch {
    if (!signal.aborted) lose()
  }
}

export function stayConnected(listener: (event: WeirEvent) => void): void {
  deliver = listener
  document.addEventListener('visibilitychange', () => void connect())
  window.addEventListener('online', () => void connect())
  window.addEventListener('offline', () => void connect())
  void connect()
}

/** Resolves once the page has been let in. */
export const admitted = new Promise<void>((resolve) => useConnection.subscribe(({ greeting }) => greeting && resolve()))

/** Gives the answer's text, and throws the server's refusal. Nothing is sent twice, since it may have taken effect. */
export async function send(path: string, body?: BodyInit, method = 'POST'): Promise<string> {
  const answer = await fetch(path, { method, body })
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch(() => null)
  if (answer && answer.status < 300) return answer.text
  const isGone = !answer || answer.status > 501
  if (useConnection.getState().state === 'open' && (isGone || answer.status === 401)) void connect()
  // A proxy refuses with a page of its own.
  const isPage = answer?.text.trimStart().startsWith('<')
  throw new WeirError(isGone ? UNREACHABLE : isPage ? `The proxy refused that (${answer.status})` : answer.text)
}
