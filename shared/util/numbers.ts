import { InputError } from './errors'
import { formatSize, plural, UNITS } from './units'

/**
 * The values that a quantity usually has, which settles what `1,500` and `1.500` mean. `large` ones, such as minutes,
 * run into thousands. `small` ones, such as a ratio, have decimals.
 */
export type Scale = 'large' | 'small'

const SIZE = /^([\d.,][\d.,'’\s]*)(?:([kmgt])(?:i?[bo]|[a-z]{3}bytes?)?|(b|bytes?))?$/i
const GROUPED = /^([1-9]\d{0,2}([.,'’\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?$/
const UNGROUPED = /^(?:\d+(?:[.,]\d*)?|[.,]\d+)$/
/** A size without a unit is bytes from here up: nobody means a million megabytes. */
const MIN_BARE_BYTES = 1_000_000

/** What the digits stand for if a mark groups thousands, and if it starts the decimals. `1,500` has both readings. */
function readingsOf(digits: string): { grouped?: number; decimal?: number } {
  const [, whole, , fraction = ''] = GROUPED.exec(digits) ?? []
  const finite = (written: string): number | undefined =>
    Number.isFinite(Number(written)) ? Number(written) : undefined
  return {
    grouped: whole ? finite(`${whole.replace(/\D/g, '')}.${fraction}`) : undefined,
    decimal: UNGROUPED.test(digits) ? finite(digits.replace(',', '.')) : undefined,
  }
}

function splitSize(text: string): { digits: string; power: number; hasUnit: boolean } {
  const [, digits = '', prefix, bytes] = SIZE.exec(text.trim()) ?? []
  const power = prefix ? 'kmgt'.indexOf(prefix.toLowerCase()) + 1 : 0
  return { digits: digits.trim(), power, hasUnit: Boolean(prefix ?? bytes) }
}

/** Reads a feed's "1.37 GB", "700M" or "1,5 GiB" in powers of 1024. A feed cannot be asked, so `1,500` is read as English. */
export function parseSize(text: string): number | null {
  const { digits, power } = splitSize(text)
  const { grouped, decimal } = readingsOf(digits)
  const amount = digits.includes(',') ? (grouped ?? decimal) : (decimal ?? grouped)
  return amount === undefined ? null : Math.round(amount * 1024 ** power)
}

/** Reads a number that a person typed. If it is ambiguous, throws a question that asks which is meant. */
export function readNumber(typed: string, scale: Scale): number {
  const digits = typed.normalize('NFKC').trim()
  const { grouped, decimal } = readingsOf(digits)
  if (grouped === undefined || decimal === undefined) {
    const only = grouped ?? decimal
    if (only === undefined) throw new InputError('Type a number, 0 or more')
    return only
  }
  // The English reading is taken only where it is also the likely one.
  if (scale === 'large' && digits.includes(',')) return grouped
  if (scale === 'small' && digits.includes('.')) return decimal
  throw new InputError(`Is ${digits} meant as ${grouped} or ${decimal}? Type ${grouped} or ${writeNumber(decimal)}`)
}

/** Writes a number so that `readNumber` finds it unambiguous: 1.125 gets a fourth decimal. */
export function writeNumber(value: number): string {
  return GROUPED.test(String(value)) ? `${value}0` : String(value)
}

/** Reads a size that a person typed, in bytes. If the unit is missing, throws a question that asks for it. */
export function readSize(typed: string): number {
  const { digits, power, hasUnit } = splitSize(typed.normalize('NFKC'))
  if (parseSize(digits) === null) throw new InputError('Type a size such as 700 MB or 1.5 GB')
  const amount = readNumber(digits, power >= 3 ? 'small' : 'large')
  if (!hasUnit && amount > 0 && amount < MIN_BARE_BYTES)
    throw new InputError(`Add a unit, such as ${digits} MB or ${digits} GB`)
  return Math.round(amount * 1024 ** power)
}

/** Writes a size that the user chose, so that `readSize` gives the same bytes back: 10.5 GB is not rounded to 11. */
export function writeSize(bytes: number): string {
  if (!Number.isFinite(bytes) || parseSize(formatSize(bytes)) === bytes) return formatSize(bytes)
  for (let power = UNITS.length - 1; power > 0; power--) {
    const amount = Number((bytes / 1024 ** power).toFixed(3))
    if (amount >= 1 && Math.round(amount * 1024 ** power) === bytes) return `${writeNumber(amount)} ${UNITS[power]}`
  }
  return `${Math.round(bytes)} B`
}

/** Writes a size with as many decimals as it takes to see on which side of the limit it lies. */
export function formatSizeBeside(bytes: number, limit: number): string {
  const isOnItsSide = (text: string): boolean =>
    Math.sign((parseSize(text) ?? bytes) - limit) === Math.sign(bytes - limit)
  const rounded = [undefined, 1, 2].map((decimals) => formatSize(bytes, decimals))
  return rounded.find(isOnItsSide) ?? plural(bytes, 'byte')
}
