import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { type Connection, connectTo } from '../../core/app/owner/connection'
import { ownerAddress } from '../../core/app/owner/lock'
import type { Profile } from './profile'

export interface Served {
  process: ChildProcessWithoutNullStreams
  call: Connection['call']
  /** Resolves when it has gone, however that came about. */
  closed: Promise<void>
}

/** Starts `weir serve` and connects to it, as a command would. */
export async function startServe(profile: Profile): Promise<Served> {
  const child = profile.spawn('serve')
  let complaint = ''
  child.stderr.on('data', (data) => (complaint += data))
  await new Promise((resolve, reject) => {
    child.stdout.once('data', resolve)
    child.once('exit', () => reject(new Error(`weir serve did not start: ${complaint}`)))
  })
  const connection = await connectTo(ownerAddress(profile.configDir))
  if (!connection) throw new Error('weir serve does not answer')
  return { process: child, call: connection.call, closed: connection.closed }
}
