import { useEffect, useRef } from 'react'

/** A signal that aborts when `subject` changes, or the component goes. */
export function useSignal(subject?: unknown): () => AbortSignal {
  const controller = useRef(new AbortController())
  const key = JSON.stringify(subject)
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new subject is the reason to abort.
  useEffect(() => {
    const own = new AbortController()
    controller.current = own
    return () => own.abort()
  }, [key])
  return () => controller.current.signal
}
