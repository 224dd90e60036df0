/**
 * Has V8 collect all garbage and give its empty pages back. Left to itself, it keeps what a burst of work has used.
 * The session is within this process, and opens no port.
 */
export async function returnUnusedMemory(): Promise<void> {
  const session = new (await import('node:inspector/promises')).Session()
  session.connect()
  await session.post('HeapProfiler.collectGarbage')
  // Disconnecting from within the answer would wait for that very answer.
  setImmediate(() => session.disconnect())
}
