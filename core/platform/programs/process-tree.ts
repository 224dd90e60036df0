import { type ChildProcess, spawnSync } from 'node:child_process'
import { SECOND } from '../../../shared/util/units'

const TASKKILL_TIMEOUT_MS = 5 * SECOND

/** False if there is no such group. */
function signalGroup(id: number, signal: 'SIGKILL' | 0): boolean {
  try {
    return process.kill(-id, signal)
  } catch {
    return false
  }
}

/** A program and what it started. Once they are gone the system may give their id to another, so it is not used again. */
export class ProcessTree {
  #id: number | undefined

  /** Except on Windows, the child must lead a process group of its own. */
  constructor(child: ChildProcess) {
    this.#id = child.pid
    child.once('exit', () => {
      // A group holds on to its id while it has members. Windows frees the id with the program.
      if (process.platform === 'win32' || (this.#id && !signalGroup(this.#id, 0))) this.#id = undefined
    })
  }

  end(): void {
    const id = this.#id
    this.#id = undefined
    if (id === undefined) return
    if (process.platform !== 'win32') signalGroup(id, 'SIGKILL')
    // While this blocks, Node keeps its handle on the program, so the id stays taken even if the program exits meanwhile.
    else spawnSync('taskkill', ['/pid', String(id), '/t', '/f'], { windowsHide: true, timeout: TASKKILL_TIMEOUT_MS })
  }
}
