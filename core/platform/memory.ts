import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

/** Collects garbage now. Left to itself, V8 keeps what a burst of work has used until the next burst needs the room. */
export function returnUnusedMemory(): void {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
}
