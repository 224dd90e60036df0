import { parentPort } from 'node:worker_threads'
import { Channel } from '../platform/channel'
import { tasks } from './worker-tasks'

const channel = new Channel({
  send: (message) => parentPort?.postMessage(message),
  answer: (name, input) => tasks[name as keyof typeof tasks](input as never),
})
parentPort?.on('message', (message) => channel.receive(message))
