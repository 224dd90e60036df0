import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'

const GRACE_MS = 15_000

/** Resolves once the process has gone, killing it if it ignores `signal`. */
export async function stopProcess(child: ChildProcess, signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return
  const overdue = setTimeout(() => child.kill('SIGKILL'), GRACE_MS)
  child.kill(signal)
  await once(child, 'exit')
  clearTimeout(overdue)
}
