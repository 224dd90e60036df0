import type { EventEmitter } from 'node:events'
import { messageOf } from '../../../../shared/util/errors'
import { Channel, type Message } from '../../../platform/channel'
import { KeyedSerial } from '../../../platform/serial'
import type { EngineCalls, EngineEvent } from '../protocol'
import { Engine } from './engine'

// Electron gives its utility processes a port; under Node this is a forked child.
const { parentPort } = process as { parentPort?: EventEmitter & { postMessage(message: unknown): void } }

const channel = new Channel<unknown, never, EngineEvent>({
  send(message) {
    if (parentPort) parentPort.postMessage(message)
    else process.send?.(message, undefined, undefined, () => {})
  },
  answer,
})
const emit = (event: EngineEvent): void => channel.emit(event)
const engine = new Engine(emit)
const turns = new KeyedSerial()

async function answer(name: string, input: unknown): Promise<unknown> {
  const subject = typeof input === 'string' ? input : ((input as { infoHash?: string } | null)?.infoHash ?? name)
  try {
    return await turns.run(subject, async () => engine[name as keyof EngineCalls](input as never))
  } finally {
    if (name === 'quit') setTimeout(() => process.exit(0), 20)
  }
}

parentPort?.on('message', ({ data }) => channel.receive(data))
process.on('message', (message) => channel.receive(message as Message))
process.on('disconnect', () => process.exit(0))
// A parent that died while this was still loading has had its event already.
if (!parentPort && !process.connected) process.exit(0)
// Ctrl+C reaches the whole process group, and the parent wants to say goodbye to the trackers first.
process.on('SIGINT', () => {})
// ut_metadata checks what peers send in promises that nobody awaits. One that fails harms only that peer's exchange.
process.on('unhandledRejection', (error) =>
  emit({ type: 'warning', message: `The torrent engine passed over an error: ${messageOf(error)}` }),
)
process.on('uncaughtException', (error) => {
  emit({ type: 'crashed', reason: messageOf(error) })
  setTimeout(() => process.exit(1), 20)
})
