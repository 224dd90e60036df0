import { useEffect, useRef, useState } from 'react'
import { create, type StoreApi, type UseBoundStore } from 'zustand'
import type { Topic } from '../../shared/api/events'
import { SECOND } from '../../shared/util/units'
import { wordsOf } from '../ui/field-names'
import { onChange } from './bridge'
import { showError } from './toasts'

/** Runs `task` one at a time. However many calls come while it runs, it runs once more after. */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve()
  let next: Promise<void> | null = null
  return () => {
    next ??= running.then(() => {
      next = null
      return task().catch(showError)
    })
    running = next
    return next
  }
}

const REST_FOR_EACH_MS = 4
const LONGEST_REST_MS = 2 * SECOND

/** Like `coalesce`, but rests after each run for longer than it took, so that a busy list leaves the window free. */
export function paced(task: () => Promise<void>): () => Promise<void> {
  return coalesce(async () => {
    const startedAt = performance.now()
    await task()
    const rest = Math.min((performance.now() - startedAt) * REST_FOR_EACH_MS, LONGEST_REST_MS)
    await new Promise((rested) => setTimeout(rested, rest))
  })
}

export type LiveStore<Value> = UseBoundStore<StoreApi<Value>> & { reload(): Promise<void> }

/** A store that holds a call's answer and asks again whenever one of the topics changes. */
export function liveStore<Value>(topics: Topic[], fetch: () => Promise<Value>, initial: Value): LiveStore<Value> {
  const store = create<Value>(() => initial)
  const reload = coalesce(async () => store.setState(await fetch(), true))
  onChange(topics, paced(reload))
  void reload()
  return Object.assign(store, { reload })
}

export interface Answer<Value> {
  value?: Value
  error?: string
  /** Whether the answer is to the present `question`, not an earlier one. */
  isCurrent: boolean
}

/** Like `liveStore`, for one component. It also asks when `question` changes, keeping the last answer meanwhile. */
export function useLive<Value>(
  topics: Topic[],
  question: unknown,
  fetch: (() => Promise<Value>) | null,
): Answer<Value> {
  const key = JSON.stringify(question)
  const [answer, setAnswer] = useState<{ value?: Value; error?: string; key?: string }>({})
  const latest = useRef({ key, fetch })
  latest.current = { key, fetch }
  const [reload] = useState(() =>
    coalesce(async () => {
      const asked = latest.current
      const result = await asked.fetch?.().then(
        (value) => ({ value }),
        (error) => ({ error: wordsOf(error) }),
      )
      setAnswer({ ...result, key: asked.key })
    }),
  )
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new question is the reason to ask again.
  useEffect(() => {
    void reload()
    return onChange(topics, reload)
  }, [key])
  return { ...answer, isCurrent: answer.key === key }
}
