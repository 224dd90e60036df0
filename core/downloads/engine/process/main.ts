import type { EventEmitter } from 'node:events'
import { toReply } from '../../../../shared/api/reply'
import { messageOf } from '../../../../shared/util/errors'
import { KeyedSerial } from '../../../platform/serial'
import type { EngineEvent, EngineRequest } from '../protocol'
import { Engine } from './engine'

// Electron gives its utility processes a port; under Node this is a forked child.
const { parentPort } = process as { parentPort?: EventEmitter & { postMessage(message: unknown): void } }

function emit(event: EngineEvent): void {
  if (parentPort) parentPort.postMessage(event)
  else process.send?.(event, undefined, undefined, () => {})
}

const engine = new Engine(emit)
const turns = new KeyedSerial()

async function answer({ id, name, input }: EngineRequest): Promise<void> {
  const subject = typeof input === 'string' ? input : ((input as { infoHash?: string } | null)?.infoHash ?? name)
  emit({ type: 'reply', id, reply: await toReply(turns.run(subject, async () => engine[name](input as never))) })
  if (name === 'quit') setTimeout(() => process.exit(0), 20)
}

parentPort?.on('message', ({ data }) => answer(data))
process.on('message', (request) => answer(request as EngineRequest))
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
