import { parentPort } from 'node:worker_threads'
import { toReply } from '../../shared/reply'
import { type Tasks, tasks } from './tasks'

parentPort?.on('message', async ({ name, input }: { name: keyof Tasks; input: never }) => {
  const run = async (): Promise<unknown> => tasks[name](input)
  parentPort?.postMessage(await toReply(run()))
})
