import type { SentNotice, TargetDraft } from '../../../shared/model/notice'
import { messageOf } from '../../../shared/util/errors'
import { MIB, MINUTE } from '../../../shared/util/units'
import { Runaway, runProgram } from '../../platform/programs/program'
import { plainText } from './messages'
import { SendFailure } from './send-failure'

const LIMITS = { timeoutMs: 30 * MINUTE, maxBytes: 64 * MIB }

/** Fills in `{title}` and the like. A title that begins an argument loses its dashes, so that it cannot pass for an option. */
function fill(argument: string, values: Record<string, string>): string {
  const filled = argument.replace(/\{(\w+)\}/g, (whole, name: string) =>
    Object.hasOwn(values, name) ? (values[name] ?? '') : whole,
  )
  return argument.startsWith('-') ? filled : filled.replace(/^-+/, '')
}

/** Runs the target's program for one notice. Only a program that never started is tried again. */
export async function runFor(
  { program, args }: TargetDraft,
  notice: SentNotice,
  cwd: string,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted()
  const values = Object.fromEntries(
    Object.entries(notice).map(([name, value]) => [name, (value ?? '').replaceAll('\0', '')]),
  )
  const env = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [`WEIR_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`, value]),
  )
  const command: [string, ...string[]] = [program, ...args.map((argument) => fill(argument, values))]
  const { status, stderr } = await runProgram(command, `${JSON.stringify(notice)}\n`, {
    ...LIMITS,
    cwd,
    signal,
    env,
  }).catch((error) => {
    throw new SendFailure(`the program ${messageOf(error)}`, error instanceof Runaway ? 'drop' : 'retry')
  })
  const lastLine = plainText(stderr.split('\n').at(-1) ?? '')
  if (status !== 0) throw new SendFailure(`the program ended with ${status}${lastLine && `: ${lastLine}`}`, 'drop')
}
