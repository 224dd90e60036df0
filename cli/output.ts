import { createInterface } from 'node:readline/promises'
import { formatShortDate } from '../shared/util/dates'
import { WeirError } from '../shared/util/errors'

export const EXIT = { done: 0, failed: 1, usage: 2 }

export type Cell = string | number | null | undefined

/** Removes control characters, so that text from a feed cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '')
}

export function warn(message: string): void {
  process.stderr.write(`weir: ${printable(message)}\n`)
}

export function when(iso: string | null): string {
  return iso ? formatShortDate(Date.parse(iso)) : ''
}

/** East Asian letters take two columns. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]/g)?.length ?? 0)
}

export function table(headings: string[], rows: Cell[][], whenEmpty: string): string {
  if (rows.length === 0) return whenEmpty
  const lines = [headings, ...rows].map((row) => row.map((cell) => String(cell ?? '').replace(/\s+/g, ' ')))
  const widths = headings.map((_, column) =>
    lines.reduce((widest, line) => Math.max(widest, widthOf(line[column] ?? '')), 0),
  )
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell))
  return lines.map((line) => line.map(pad).join('  ').trimEnd()).join('\n')
}

/** Prints JSON under --json, and text for a person otherwise. */
export class Output {
  readonly json: boolean
  readonly isInteractive: boolean

  constructor(json: boolean) {
    this.json = json
    this.isInteractive = !json && process.stdin.isTTY === true && process.stderr.isTTY === true
  }

  print<Value>(value: Value, readable: (value: Value) => string): void {
    this.progress('')
    process.stdout.write(`${this.json ? JSON.stringify(value, null, 2) : printable(readable(value))}\n`)
  }

  /** One line that each call writes over. Only on a terminal. */
  progress(line: string): void {
    if (this.isInteractive) process.stderr.write(`\r\x1b[K${printable(line).slice(0, process.stderr.columns - 1)}`)
  }

  /** Asks only on a terminal. In a script the answer is no. */
  async asks(question: string): Promise<boolean> {
    if (!this.isInteractive) return false
    const prompt = createInterface({ input: process.stdin, output: process.stderr })
    return /^y/i.test(await prompt.question(`${printable(question)} [y/N] `).finally(() => prompt.close()))
  }

  /** Asks only on a terminal. In a script the command goes ahead. */
  async confirm(question: string): Promise<void> {
    if (this.isInteractive && !(await this.asks(question))) throw new WeirError('Nothing was changed')
  }
}
