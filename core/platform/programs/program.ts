import { spawn } from 'node:child_process'
import whenExit from 'when-exit'
import { WeirError } from '../../../shared/util/errors'
import { formatSize, SECOND } from '../../../shared/util/units'
import { codeOf, diskCause } from '../storage/disk-errors'
import { ProcessTree } from './process-tree'

const MAX_STDERR_BYTES = 64 * 1024
/** How long a program's children may go on writing after the program itself has exited. */
const LINGER_MS = SECOND

/** A program hung or printed too much. Callers count these, since waiting for one at every entry is too slow. */
export class Runaway extends WeirError {}

export interface Limits {
  timeoutMs: number
  maxBytes: number
}

export interface Ended {
  stdout: Buffer
  stderr: string
  /** The exit status, or the signal. */
  status: number | string
}

const running = new Set<ProcessTree>()
// A program has a process group of its own, so Ctrl+C does not reach it.
whenExit(() => {
  for (const tree of running) tree.end()
})

export function tookTooLong(timeoutMs: number): Runaway {
  return new Runaway(`did not finish in ${timeoutMs / SECOND} s`)
}

export function printedTooMuch(maxBytes: number): Runaway {
  return new Runaway(`printed more than ${formatSize(maxBytes)}`)
}

/** The variables from which Weir takes its passwords and tokens. */
const OWN_SECRET = /^WEIR_\w*(?:TOKEN|PASSWORD)$/i

/** Runs a program on `input`. Whatever it started is ended with it. */
export function runProgram(
  [command, ...args]: [string, ...string[]],
  input: string,
  {
    timeoutMs,
    maxBytes,
    cwd,
    signal,
    env: added,
  }: Limits & { cwd: string; signal: AbortSignal; env?: Record<string, string> },
): Promise<Ended> {
  return new Promise((resolve, reject) => {
    const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_SECRET.test(name)))
    const env = { ...inherited, ...added, PYTHONUTF8: '1', PYTHONIOENCODING: 'utf-8' }
    const child = spawn(command, args, { cwd, env, detached: process.platform !== 'win32', windowsHide: true })
    const tree = new ProcessTree(child)
    running.add(tree)
    const stdout: Buffer[] = []
    let [size, stderr] = [0, Buffer.alloc(0)]

    const timers = [setTimeout(() => finish(tookTooLong(timeoutMs)), timeoutMs)]
    const onAbort = (): void => finish(signal.reason)
    function finish(error?: Error): void {
      if (!running.delete(tree)) return
      for (const timer of timers) clearTimeout(timer)
      signal.removeEventListener('abort', onAbort)
      tree.end()
      for (const stream of child.stdio) stream?.destroy()
      const status = child.signalCode ?? child.exitCode ?? 0
      if (error) reject(error)
      else resolve({ stdout: Buffer.concat(stdout), stderr: stderr.toString().trim(), status })
    }

    signal.addEventListener('abort', onAbort)
    child.on('error', (error) => {
      const causes: Record<string, string> = { ENOENT: `${command} was not found`, EACCES: 'it is not executable' }
      finish(new WeirError(`cannot be run: ${causes[codeOf(error) ?? ''] ?? diskCause(error)}`))
    })
    child.on('exit', () => running.has(tree) && timers.push(setTimeout(() => tree.end(), LINGER_MS)))
    child.on('close', () => finish())
    child.stdout.on('data', (chunk: Buffer) => {
      stdout.push(chunk)
      size += chunk.length
      if (size > maxBytes) finish(printedTooMuch(maxBytes))
    })
    // The end is kept, since that is where a trace gives its cause.
    child.stderr.on('data', (chunk: Buffer) => {
      stderr = Buffer.concat([stderr, chunk]).subarray(-MAX_STDERR_BYTES)
    })
    // A filter need not read what it is given.
    child.stdin.on('error', () => {}).end(input)
  })
}
