import { connect } from 'node:net'
import type { Api, WeirEvent } from '../../../shared/api/api'
import { fromReply, type Reply } from '../../../shared/api/reply'
import { WeirError } from '../../../shared/util/errors'
import { codeOf } from '../../platform/storage/disk-errors'
import { type Answer, type Owner, receive, send } from './lines'

const GONE: Reply = { error: 'The Weir that was running has stopped', badInput: false }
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
  const waiting = new Map<number, (reply: Reply) => void>()
  const listeners = new Set<(event: WeirEvent) => void>()
  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()))
  let nextId = 0

  const api: Api = {
    async call(name, input) {
      const id = nextId++
      const reply = await new Promise<Reply>((resolve) => {
        if (socket.destroyed) return resolve(GONE)
        waiting.set(id, resolve)
        send(socket, { id, name, input })
      })
      waiting.delete(id)
      return fromReply(reply)
    },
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
      for (const answer of waiting.values()) answer(GONE)
    })
    receive<Answer>(socket, (message) => {
      if ('owner' in message) resolve({ ...api, owner: message.owner, closed, close: () => socket.destroy() })
      else if ('event' in message) for (const listener of listeners) listener(message.event)
      else waiting.get(message.id)?.(message.reply)
    })
  })
}
