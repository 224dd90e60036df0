/**
 * Rejects when the time is up or `outer` aborts, and aborts the signal that `work` was given. That signal never aborts
 * afterwards. Unlike `AbortSignal.any`, this leaves nothing behind on a long-lived `outer`.
 */
export async function withDeadline<Result>(
  milliseconds: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  outer.throwIfAborted()
  const inner = new AbortController()
  const passOn = (): void => inner.abort(outer.reason)
  const timer = setTimeout(() => inner.abort(new DOMException('It timed out', 'TimeoutError')), milliseconds)
  outer.addEventListener('abort', passOn)
  try {
    return await new Promise((resolve, reject) => {
      inner.signal.addEventListener('abort', () => reject(inner.signal.reason))
      work(inner.signal).then(resolve, reject)
    })
  } finally {
    clearTimeout(timer)
    outer.removeEventListener('abort', passOn)
  }
}
