/**
 * Rejects as soon as one of the signals aborts, and aborts the signal that `work` was given. That signal never aborts
 * afterwards. Unlike `AbortSignal.any`, this leaves nothing behind on a long-lived signal.
 */
export async function abortable<Result>(
  signals: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  for (const signal of signals) signal?.throwIfAborted()
  const inner = new AbortController()
  const passOn = ({ target }: Event): void => inner.abort((target as AbortSignal).reason)
  for (const signal of signals) signal?.addEventListener('abort', passOn)
  try {
    return await new Promise((resolve, reject) => {
      inner.signal.addEventListener('abort', () => reject(inner.signal.reason))
      work(inner.signal).then(resolve, reject)
    })
  } finally {
    for (const signal of signals) signal?.removeEventListener('abort', passOn)
  }
}

/** Like `abortable`, and also rejects when the time is up. */
export async function withDeadline<Result>(
  milliseconds: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const deadline = new AbortController()
  const timer = setTimeout(() => deadline.abort(new DOMException('It timed out', 'TimeoutError')), milliseconds)
  return abortable([outer, deadline.signal], work).finally(() => clearTimeout(timer))
}
