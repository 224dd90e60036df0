import { connect } from 'node:net'
import type { Api, WeirEvent } from '../../../shared/api/api'
import { WeirError } from '../../../shared/util/errors'
import { Channel } from '../../platform/channel'
import { codeOf } from '../../platform/storage/disk-errors'
import { type Owner, receive, send } from './lines'

const GONE = 'The Weir that was running has stopped'
const NOBODY_LISTENS = ['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK', 'EPIPE']

/** The Weir that owns the config folder, seen from another process. */
export interface Connection extends Api {
  owner: Owner
  closed: Promise<void>
  close(): void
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
      if ('owner' in message) resolve({ ...api, owner: message.owner, closed, close: () => socket.destroy() })
      else channel.receive(message)
    })
  })
}
