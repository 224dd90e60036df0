import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const projectDir = fileURLToPath(new URL('../..', import.meta.url))
export const isRoot = process.getuid?.() === 0

/** Ends a script with a plain message instead of a stack trace. */
export class SetupError extends Error {
  /** @param {string} message */
  constructor(message, exitCode = 1) {
    super(message)
    this.exitCode = exitCode
  }
}

/**
 * @param {string} program
 * @returns {boolean}
 */
export function isOnPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((dir) => existsSync(join(dir, program)))
}

/**
 * Runs a program in this terminal and throws unless it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<void>}
 */
export async function run(program, args, options = {}) {
  const child = spawn(program, args, { cwd: projectDir, stdio: 'inherit', ...options })
  // Outlive the child, so that it has cleaned up before the prompt returns.
  const forward = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal)
  process.on('SIGINT', forward).on('SIGTERM', forward)
  try {
    const [code, signal] = await once(child, 'exit')
    if (code !== 0) {
      throw new SetupError(`${[program, ...args].join(' ')} ended with ${signal ?? `status ${code}`}.`, code ?? 1)
    }
  } finally {
    process.off('SIGINT', forward).off('SIGTERM', forward)
  }
}

/**
 * @param {() => Promise<void>} script
 * @returns {Promise<void>}
 */
export async function main(script) {
  try {
    await script()
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    console.error(error.message)
    process.exitCode = error.exitCode
  }
}
