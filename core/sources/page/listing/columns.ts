import type { Row } from '../row'
import type { Cell } from './cells'
import { spacedTextOf } from './elements'
import { bytesOf, countIn } from './figures'
import { isSuggestion } from './labels'
import { type Value, ValueFinder } from './values'

/** What a value must score, with twice the mean of its column added, to be believed. */
const ENOUGH = 2
/** A score that no column makes up for. */
const RULED_OUT = -1

export interface Laid {
  cells: Cell[]
  title: Node | undefined
  /** It is a file in a folder listing, where a bare number is its size. */
  isFile: boolean
}

type Scorer = (value: Value, row: number, at: number) => number

/** For each row, the value that has most to say for it, counting what the other rows show in the same place. */
function choose(rows: Value[][], scoreOf: Scorer): (Value | undefined)[] {
  const scores = rows.map((values, row) => values.map((value, at) => scoreOf(value, row, at)))
  const totals = new Map<string, number>()
  for (const [row, values] of rows.entries())
    for (const [at, { column }] of values.entries())
      totals.set(column, (totals.get(column) ?? 0) + Math.max(scores[row]?.[at] ?? 0, 0))
  const filled = rows.filter((values) => values.length > 0).length
  return rows.map((values, row) => {
    let [best, most]: [Value | undefined, number] = [undefined, ENOUGH - 0.001]
    for (const [at, value] of values.entries()) {
      const own = scores[row]?.[at] ?? RULED_OUT
      const total = own + (2 * (totals.get(value.column) ?? 0)) / filled
      if (own > RULED_OUT && total > most) [best, most] = [value, total]
    }
    return best
  })
}

const says = ({ label, heading }: Value, wanted: Value['label']): number =>
  Number(label === wanted) + Number(heading?.label === wanted)
const isNamed = ({ label, heading }: Value): boolean => Boolean(label || (heading?.label && heading.label !== 'title'))

function sizeScore(value: Value, { isFile }: Laid): number {
  const { kind, stands } = value
  if (isFile && stands === 'alone' && /^[\d.]+K$/.test(value.text)) return 4
  if (kind === 'size')
    return { alone: 2, among: 1.2, stated: 1 }[stands] + 2 * says(value, 'size') - says(value, 'other') / 2
  if (kind !== 'figure' || stands !== 'alone') return RULED_OUT
  if ((value.label ?? value.heading?.label) === 'size') return 1.5
  // A listing in the form of `ls -l` has a count of links and an owner's number before the size.
  return isFile && !isNamed(value) ? 1.5 + Math.min(value.position, 9) / 100 : RULED_OUT
}

function dateScore(value: Value, hasSize: boolean): number {
  const { kind, stands } = value
  if (kind === 'size' || kind === 'figure') return RULED_OUT
  const named = 2 * says(value, 'date') - 1.5 * says(value, 'other') - 2 * says(value, 'seeders')
  if (kind === 'bare') return stands === 'among' && named <= 0 ? RULED_OUT : (hasSize ? 1 : 0) + named
  // An attribute is more exact than the words that it explains.
  return { alone: 2, among: 0.9, stated: 5 }[stands] + named + (kind === 'dated' ? 0.1 : 0)
}

const isCount = (value: Value | undefined): value is Value => value?.kind === 'figure' && countIn(value.text) !== null

function seedersScore(value: Value, hasSize: boolean): number {
  if (!isCount(value)) return RULED_OUT
  const { label, heading, position, stands } = value
  if (label === 'seeders') return heading?.label === 'seeders' ? 5 : 4
  if (stands === 'among' || label === 'leechers') return RULED_OUT
  if (heading?.label === 'seeders') return position === 0 ? 3 : RULED_OUT
  if (heading?.label === 'leechers') return position === 1 && /\/ ?s/i.test(heading.words) ? 3 : RULED_OUT
  const isOther = [label, heading?.label].some((one) => one && one !== 'title' && !isSuggestion(one))
  if (isOther || !hasSize || heading?.label === 'down') return RULED_OUT
  return 1.5 * says(value, 'up')
}

/** Where nothing names them, seeders are the first of two counts side by side, after the size if there are such. */
function unnamedSeeders(values: Value[], size: Value | undefined): Value | undefined {
  if (!size) return undefined
  const isFree = (value: Value | undefined): value is Value =>
    isCount(value) && value !== size && value.stands === 'alone'
  const isPair = (value: Value, at: number): boolean => {
    const next = values[at + 1]
    return (
      isFree(value) &&
      !isNamed(value) &&
      isFree(next) &&
      (!isNamed(next) || says(next, 'leechers') + says(next, 'down') > 0)
    )
  }
  const from = values.indexOf(size)
  return values.find((value, at) => at > from && isPair(value, at)) ?? values.findLast(isPair)
}

/** A heading such as "Size (MB)" gives its figures their unit. */
function sizeText({ kind, text, heading }: Value): string {
  const unit = kind === 'figure' && !/\p{L}/u.test(text) ? /\b[kmgt]i?b\b/i.exec(heading?.words ?? '')?.[0] : ''
  return String(bytesOf(text + (unit ?? '')) ?? '')
}

/** The words that a date pattern is to read, or that the user is told do not read. */
function dateWordsOf({ cells }: Laid, date: Value | undefined): string {
  const named = cells.find(({ heading }) => heading?.label === 'date')?.nodes[0]
  const classed = (): Node | undefined =>
    cells.flatMap(({ nodes }) =>
      nodes.flatMap((node) =>
        (node as Element).closest?.('[class*="date"]') === node
          ? node
          : ((node as Element).querySelector?.('time, [class*="date"]') ?? []),
      ),
    )[0]
  const node = named ?? classed()
  return node ? spacedTextOf(node) : (date?.text ?? '')
}

/** Works out which values are the size, the seeders and the date, from all the rows together. */
export function readColumns(rows: Laid[]): Pick<Row, 'size' | 'seeders' | 'date' | 'dateWords'>[] {
  const finder = new ValueFinder()
  const values = rows.map(({ cells, title }) => cells.flatMap((cell) => finder.valuesIn(cell, title)))
  const sizes = choose(values, (value, row) => sizeScore(value, rows[row] as Laid))
  const hasSizes = sizes.filter(Boolean).length * 2 >= rows.length
  const dates = choose(values, (value) => dateScore(value, hasSizes))
  let seeders = choose(values, (value, row) => (value === sizes[row] ? RULED_OUT : seedersScore(value, hasSizes)))
  if (!seeders.some(Boolean)) {
    const guesses = values.map((all, row) => (rows[row]?.isFile ? undefined : unnamedSeeders(all, sizes[row])))
    seeders = choose(values, (value, row) => (value === guesses[row] ? 1 : isCount(value) ? 0 : RULED_OUT))
  }
  return rows.map((laid, row) => ({
    size: sizes[row] ? sizeText(sizes[row]) : '',
    seeders: seeders[row]?.text ?? '',
    date: dates[row]?.text ?? '',
    dateWords: dateWordsOf(laid, dates[row]),
  }))
}
