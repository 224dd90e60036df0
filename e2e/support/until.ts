import { setTimeout as sleep } from 'node:timers/promises'

const POLL_MS = 50
// Below vitest's limit for a test, so that a failure says what it was waiting for.
const DEADLINE_MS = 50_000

type Falsy = false | 0 | '' | null | undefined

/** Resolves with the first truthy result of `check`. A check that throws counts as "not yet". */
export async function until<T>(
  check: () => T | Falsy | Promise<T | Falsy>,
  what: string,
  deadlineMs = DEADLINE_MS,
): Promise<T> {
  const deadline = performance.now() + deadlineMs
  let failure = ''
  do {
    try {
      const result = await check()
      if (result) return result
      failure = ''
    } catch (error) {
      failure = ` The last check failed with ${error}`
    }
    await sleep(POLL_MS)
  } while (performance.now() < deadline)
  throw new Error(`Gave up waiting for ${what}.${failure}`)
}
