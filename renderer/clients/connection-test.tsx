import { type ReactNode, useState } from 'react'
import type { Calls } from '../../shared/api/api'
import type { InputOf } from '../../shared/api/contract'
import { messageOf } from '../../shared/util/errors'
import { call } from '../app/bridge'
import { Busy, Problem } from '../ui/notes'

type TestCall = 'clients.test' | 'notices.test'

interface ConnectionTest {
  /** Null before a test, and once what was tested has changed. */
  outcome: ReactNode
  run(): void
}

export function useConnectionTest(name: TestCall, subject: InputOf<Calls[TestCall]>): ConnectionTest {
  const key = JSON.stringify(subject)
  const [isBusy, setBusy] = useState(false)
  const [last, setLast] = useState<{ key: string; outcome: ReactNode } | null>(null)
  async function run(): Promise<void> {
    if (isBusy) return
    setBusy(true)
    const outcome = await call(name, subject).then(
      ({ message }) => <p role="status">{message}</p>,
      (error) => <Problem>{messageOf(error)}</Problem>,
    )
    setLast({ key, outcome })
    setBusy(false)
  }
  return { run, outcome: isBusy ? <Busy>Connecting…</Busy> : last?.key === key ? last.outcome : null }
}
