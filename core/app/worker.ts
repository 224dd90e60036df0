import { parentPort } from 'node:worker_threads'
import { toReply } from '../../shared/api/reply'
import { type Tasks, tasks } from './worker-tasks'

parentPort?.on('message', async ({ name, input }: { name: keyof Tasks; input: never }) => {
  const run = async (): Promise<unknown> => tasks[name](input)
  parentPort?.postMessage(await toReply(run()))
})
