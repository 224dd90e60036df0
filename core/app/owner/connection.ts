import { connect } from 'node:net'
import type { Api } from '../../../shared/api/api'
import type { WeirEvent } from '../../../shared/api/events'
import { WeirError } from '../../../shared/util/errors'
import { Channel } from '../../platform/channel'
import { codeOf } from '../../platform/storage/disk-errors'
import { type Owner, receive, send, VERSION } from './lines'

const GONE = 'The Weir that was running has stopped'
const NOBODY_LISTENS = ['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK', 'EPIPE']

/** The Weir that owns the config folder, seen from another process. */
export interface Connection extends Api {
  owner: Owner
  closed: Promise<void>
  close(): void
}

/** Another version would drop the inputs that it does not know, and its answers would be misread. */
function otherVersion({ kind, pid }: Owner): WeirError {
  const what = kind === 'app' ? 'The app' : '"weir serve"'
  return new WeirError(`${what} (process ${pid}) is running another version of Weir. Restart it with this one.`)
}

/** Null when nothing listens there any more. */
export function connectTo(address: string): Promise<Connection | null> {
  const socket = connect(address)
  const listeners = new Set<(event: WeirEvent) => void>()
  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()))
  const channel = new Channel<Record<string, (input: unknown) => never>, WeirEvent>({
    send: (message) => send(socket, message),
    onEvent(event) {
      for (const listener of listeners) listener(event)
    },
  })

  const api: Api = {
    call: (name, input) => channel.call(name, input),
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }

  return new Promise((resolve, reject) => {
    socket.once('error', (error) => {
      if (!NOBODY_LISTENS.includes(codeOf(error) ?? '')) reject(new WeirError(`Cannot reach Weir: ${error.message}`))
    })
    socket.once('close', () => {
      resolve(null)
      channel.close(new WeirError(GONE))
    })
    receive(socket, (message) => {
      if (!('owner' in message)) return channel.receive(message)
      if (message.version !== VERSION) channel.close(otherVersion(message.owner))
      resolve({ ...api, owner: message.owner, closed, close: () => socket.destroy() })
    })
  })
}
