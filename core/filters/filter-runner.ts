import { existsSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { isBuiltInFilter, type PipeFilter } from '../../shared/model/pipe-filter'
import { remember } from '../../shared/util/collections'
import { messageOf, WeirError } from '../../shared/util/errors'
import { MIB, SECOND } from '../../shared/util/units'
import { type Limits, printedTooMuch, Runaway, runProgram, tookTooLong } from '../platform/programs/program'
import { Serial } from '../platform/serial'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { Storage } from '../platform/storage/json-file'
import { decodeText, MAX_INPUT_BYTES, readTextFile } from '../platform/storage/read-input'
import type { WorkerPool } from '../platform/workers/worker-pool'
import { commandLine, locate } from './locate'
import type { InnerFilter } from './tasks'

/** An entry may grow by this much. A document may grow by as much as any feed may hold. */
const MAX_GROWTH_BYTES = 4 * MIB
/** A filter that hangs or floods this often, in a row or in one round, is not run again until the next refresh. */
const MAX_RUNAWAYS = 2

interface Needs {
  storage: Storage
  settings: SettingsStore
  workers: WorkerPool
  closing: AbortSignal
}

/** What the filters did during one feed's refresh, or one trial. */
export class Round {
  readonly startedAt = performance.now()
  /** Each message once, with its filter's name. */
  readonly stderr = new Set<string>()
  readonly runaways: { program: string; error: Runaway }[] = []
}

/** How a program has behaved lately, for every feed that uses it. */
interface ProgramState {
  /** A program runs once at a time, so one that keeps notes in a file needs no lock. */
  turns: Serial
  runaways: number
  givenUp?: { at: number; error: Runaway }
}

export function failureOf({ program }: PipeFilter, cause: unknown): WeirError {
  return new WeirError(`the filter ${basename(program)} ${messageOf(cause)}`)
}

function describeEnding(status: number | string): string {
  if (status === 0) return 'printed only an error'
  return typeof status === 'number' ? `exited with ${status}` : `was ended by ${status}`
}

/** Runs any kind of filter on one text. */
export class FilterRunner {
  readonly #with: Needs
  readonly #programs = new Map<string, ProgramState>()

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** Gives what the filter prints, which is blank to drop an entry. Throws if the filter fails. */
  run(filter: PipeFilter, input: string, kind: 'entry' | 'document', round: Round): Promise<string> {
    const { program } = filter
    // One feed's runaway expression is no reason to give up on another's.
    const key = isBuiltInFilter(program) ? JSON.stringify(filter) : program
    const state = remember(this.#programs, key, (): ProgramState => ({ turns: new Serial(), runaways: 0 }))
    const turn = state.turns.run(async () => {
      this.#with.closing.throwIfAborted()
      if (state.givenUp && state.givenUp.at > round.startedAt) throw state.givenUp.error
      const earlier = round.runaways.filter((runaway) => runaway.program === program)
      if (earlier.length >= MAX_RUNAWAYS) throw earlier[0]?.error
      const inARow = state.runaways + 1
      state.runaways = 0
      return this.#run(filter, input, kind, round).catch((error) => {
        if (!(error instanceof Runaway)) throw error
        round.runaways.push({ program, error })
        if (inARow >= MAX_RUNAWAYS) state.givenUp = { at: performance.now(), error }
        else state.runaways = inARow
        throw error
      })
    })
    return turn.catch((error) => Promise.reject(this.#with.closing.aborted ? error : failureOf(filter, error)))
  }

  async #run(filter: PipeFilter, input: string, kind: 'entry' | 'document', round: Round): Promise<string> {
    const { storage, settings } = this.#with
    const limits = {
      timeoutMs: Math.ceil(settings.current.pipeTimeoutSeconds * SECOND),
      maxBytes: Buffer.byteLength(input) + (kind === 'entry' ? MAX_GROWTH_BYTES : MAX_INPUT_BYTES),
    }
    const located = locate(filter.program, storage.configDir)
    if ('builtIn' in located) return this.#runInside(located, filter, input, limits)
    const [program, cwd] =
      'file' in located ? [located.file, dirname(located.file)] : [located.command, storage.configDir]
    if ('file' in located && !existsSync(program)) throw new WeirError(`is missing: there is no ${program}`)
    if (/\.tmpl$/i.test(program))
      return this.#runInside({ template: await readTextFile(program) }, filter, input, limits)

    const options = { ...limits, cwd, signal: this.#with.closing }
    const { stdout, stderr, status } = await runProgram(commandLine(program, filter), input, options)
    if (stderr) round.stderr.add(`${basename(program)}: ${stderr.slice(-1000)}`)
    // The output is decoded now, so its XML declaration must no longer name another encoding.
    const output = decodeText(stdout).replace(/^(\s*<\?xml[^>]*encoding=["'])[\w-]+/, '$1UTF-8')
    const isBlank = !output.trim()
    // A shell pipeline exits with 0 when only its first command fails, so an error and no output is a failure anyway.
    const gaveOnlyError = isBlank && stderr !== ''
    // Venus ignores the status, and its sifters drop an entry by exiting with 1. An entry cut short fails to parse.
    const isExcused = kind === 'entry' && typeof status === 'number' && (!isBlank || status === 1)
    if (!gaveOnlyError && (status === 0 || isExcused)) return isBlank ? '' : output
    throw new WeirError(`${describeEnding(status)}${stderr && `: ${stderr.split('\n').at(-1)?.slice(0, 200)}`}`)
  }

  async #runInside(filter: InnerFilter, { parameters }: PipeFilter, input: string, limits: Limits): Promise<string> {
    const { timeoutMs, maxBytes } = limits
    const output = await this.#with.workers
      .run('runInnerFilter', { filter, input, parameters, timeoutMs })
      .catch((error) => Promise.reject(new WeirError(`failed: ${messageOf(error)}`)))
    if (output === null) throw tookTooLong(timeoutMs)
    if (Buffer.byteLength(output) > maxBytes) throw printedTooMuch(maxBytes)
    return output.trim() ? output : ''
  }
}
