import { Channel } from '../../core/platform/channel'
import { Backend } from './backend'
import { electronHost, RemoteEngines } from './host'
import type { CoreCalls, CoreEvent, EngineReport } from './protocol'

const channel = new Channel<unknown, EngineReport, CoreEvent>({
  send: (message) => process.parentPort.postMessage(message),
  answer: (name, input) => answers[name as keyof CoreCalls](input as never),
  onEvent: (report) => engines.receive(report),
})
const engines: RemoteEngines = new RemoteEngines((order) => channel.emit(order))
let backend: Backend | undefined

const answers: CoreCalls = {
  open({ configDir, appPid, ...folders }) {
    const opening = { configDir, host: electronHost(folders, engines) }
    backend = new Backend(opening, appPid, (event) => channel.emit({ type: 'weir', event }))
    return backend.open()
  },
  call: ({ name, input }) => backend?.call(name as never, input as never),
  close: () => backend?.close(),
}

process.parentPort.on('message', ({ data }) => channel.receive(data))
// A signal may reach the whole process group. The main process answers it by asking core to save and close.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {})
// One forgotten promise is no reason to interrupt every transfer.
process.on('unhandledRejection', (error) => console.error(error))
// After an exception the state in memory cannot be trusted. The main process starts core again from what is saved.
process.on('uncaughtException', (error) => {
  console.error(error)
  process.exit(1)
})
