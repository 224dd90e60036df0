import { parseSize } from '../../../../shared/util/numbers'

const GROUPED = String.raw`\d{1,3}(?:[,.'’]\d{3})+|\d{1,3}(?: \d{3})+`
const START = String.raw`(?<![a-zа-я\d]|\d[.,])`
const UNIT = `[kmgt]i?(?:bs?|o)|[kmg]t|(?:kilo|mega|giga|tera|[kmgt])?(?:bytes?|octets?)|[кмгт]и?б(?:айт)?|байта?|[千兆吉太]?字节|(?:キロ|メガ|ギガ)?バイト|[bб]`
const CYRILLIC_AND_CJK = [/^[к千]|^キロ/, /^[м兆]|^メガ/, /^[г吉]|^ギガ/, /^[т太]/]

/** A size with its unit, or with one capital letter where it stands alone. A speed is none. */
export const SIZES = new RegExp(
  String.raw`${START}(?:(?:${GROUPED})(?:[.,]\d{1,3})?|\d{1,15}(?:[.,]\d{1,3})?)\s?(?:${UNIT})(?![a-zа-я\d]| ?/ ?[sс])|(?<=^|\n)\d{1,4}(?:[.,]\d\d?)? ?[MGT](?=\n|$)`,
  'giu',
)

/** A number that is a word of its own: `12`, `1 234`, `1.2K`. */
export const FIGURES = new RegExp(
  String.raw`${START}(?<![#-])(?:(?:${GROUPED})(?![.,]?\d)|\d{1,15}(?:[.,]\d{1,3})?(?: ?(?:[kк]|тыс\.?)|[m万])?)(?![a-zа-я\d%]|[.,]\d)`,
  'giu',
)

/** In bytes. The unit may be in another script. */
export function bytesOf(written: string): number | null {
  const [, amount = '', unit = ''] = /^([\d\s.,'’]*)(.*)/s.exec(written.toLowerCase()) ?? []
  const prefix = /^[kmgt]/.exec(unit)?.[0] ?? 'kmgt'[CYRILLIC_AND_CJK.findIndex((form) => form.test(unit))]
  if (prefix) return parseSize(`${amount.trim()}${prefix}`)
  // Whole bytes have no decimals: a mark groups thousands, or the figure is in a unit that is not known.
  return /[.,]\d\d?$/.test(amount.trim()) && !unit ? null : parseSize(amount.replace(/[.,]\d\d?\s*$|\D/g, ''))
}

/** The first size in the words, or the number of bytes if they are only a number. */
export function sizeIn(words: string): number | null {
  const [found] = words.match(SIZES) ?? []
  return found ? bytesOf(found) : parseSize(words)
}

/** The first count in the words. Null if it has decimals and no letter that multiplies it. */
export function countIn(words: string): number | null {
  const [found = ''] = words.replace(/\s/g, ' ').match(FIGURES) ?? words.match(/\d+/) ?? []
  const factor = /[kкт]/i.test(found) ? 1e3 : /m/i.test(found) ? 1e6 : found.endsWith('万') ? 1e4 : 1
  if (factor > 1) return Math.round(Number.parseFloat(found.replace(',', '.')) * factor)
  return /^\d+(?:\D\d{3})*$/.test(found) ? Number(found.replace(/\D/g, '')) : null
}
