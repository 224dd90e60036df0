import { monthNumber } from '../../feed/month-names'
import { dateWords } from './date-words'

/** A date within other words. */
export interface DateSpan {
  start: number
  end: number
  /** `dated` has a year, and `yearless` only a day and a month. `bare` may as well be a length of time: "3h", "10:15". */
  form: 'dated' | 'yearless' | 'relative' | 'bare'
  /** The date in plain English, unless it is `dated` or all figures. */
  english?: string
}

type Parts = Record<string, string | undefined>
type Reading = Pick<DateSpan, 'form' | 'english'> | null

const CLOCK = String.raw`(?:\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:\s?[ap]\.?m\b\.?)?|\d\d?\s?[ap]m\b)`
const ZONE = String.raw`(?:z\b| ?(?:gmt|utc)?[+-]\d\d:?\d\d\b| (?:utc|gmt|msk|jst|[ecmp][sd]t|[cew]es?t)\b)?`
const TIME_AFTER = String.raw`(?:(?:t|[\s,]{0,3}(?:(?:at|à|um|в|о|a las|às|alle|om|-|@)\s)?)(?<time>${CLOCK})${ZONE})?`
const TIME_BEFORE = String.raw`(?:(?<early>${CLOCK})[\s,]{1,3})?`
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?`
const MONTH = String.raw`(?<month>\p{L}{3,12})\.?`
const YEAR = String.raw`(?:[\s,-]{1,3}(?:de )?(?<year>(?:19|20)\d\d|['’]\d\d|(?<!\n)\d\d)(?![\d:]|[.,]\d|\s?[ap]m\b)(?: ?г\.)?)?`
const START = String.raw`(?<![a-zа-я\d]|\d[.,:/-])`
const END = String.raw`(?![a-zа-яà-ÿ\d])`
const ONE = 'an?|one|une?|una|uma?|eine[mr]|een'

const anyOf = (words: Iterable<string>): string =>
  [...words]
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$*+?.()[\]{}|]/g, '\\$&').replace(/['’]/g, "['’]"))
    .join('|')

function named({ day, month = '', year, time, early }: Parts): Reading {
  const number = monthNumber(month)
  if (!number || Number(day) > 31) return null
  return year ? { form: 'dated' } : { form: 'yearless', english: `${number}月${day} ${time ?? early ?? ''}` }
}

function compile(): [RegExp, (parts: Parts) => Reading][] {
  const { units, phrases, pastMarks } = dateWords()
  const [unit, mark] = [anyOf(units.keys()), anyOf(pastMarks)]
  const amount = String.raw`(\d{1,3}(?:[.,]\d\d?)?|(?:${ONE})(?= ))\+?\s?(${unit})(?![a-zа-яà-ÿ])\.?`
  const amounts = new RegExp(amount, 'gu')
  const age = ({ before, span = '', after }: Parts): Reading => {
    if (!before && !after && !/^\d/.test(span)) return null
    const parts = [...span.matchAll(amounts)].map(
      ([, count = '', name = '']) => `${/^\d/.test(count) ? count.replace(',', '.') : 1} ${units.get(name)}s`,
    )
    return { form: before || after ? 'relative' : 'bare', english: `${parts.join(' ')} ago` }
  }
  const phrase = ({ words = '', time, early }: Parts): Reading => ({
    form: 'relative',
    english: `${phrases.get(words) ?? phrases.get(words.replaceAll("'", '’'))} ${time ?? early ?? ''}`,
  })
  const dated = (): Reading => ({ form: 'dated' })
  const forms: [string, (parts: Parts) => Reading][] = [
    [String.raw`(?:19|20)\d\d ?[-/.年년] ?(?:\d\d?|[a-z]{3}) ?[-/.月월] ?\d\d?[日일]?${TIME_AFTER}`, dated],
    [
      String.raw`${TIME_BEFORE}(?:(?:\d\d?[-/.]\d\d?[-/.]|\d\d-\d\d )(?:19|20)\d\d|\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d)${TIME_AFTER}`,
      dated,
    ],
    [`${TIME_BEFORE}${DAY},?[ -]?(?:of |de )?${MONTH}${YEAR}${TIME_AFTER}`, named],
    [`${TIME_BEFORE}${MONTH}[ -]${DAY}${YEAR}${TIME_AFTER}`, named],
    [String.raw`(?:\d\d?[月월] ?\d\d?[日일]|\d\d[-/.]\d\d(?=\s${CLOCK}))${TIME_AFTER}`, () => ({ form: 'yearless' })],
    [`${TIME_BEFORE}(?<words>${anyOf(phrases.keys())})${TIME_AFTER}`, phrase],
    [
      String.raw`(?:(?<before>${mark}) )?(?<span>${amount}(?:(?:,? |\n| and )?${amount}){0,3})\+?(?:\s?(?<after>${mark}|old))?`,
      age,
    ],
    [`(?<time>${CLOCK})`, ({ time }) => ({ form: 'bare', english: `today ${time}` })],
  ]
  // A match is only looked ahead at, so that one which is refused hides no other.
  return forms.map(([source, read]) => [new RegExp(`${START}(?=(?<whole>${source})${END})`, 'gu'), read])
}

let compiled: ReturnType<typeof compile> | undefined

/** The dates in a text, in its order. A line break stands where the page has a tag. */
export function datesIn(text: string): DateSpan[] {
  compiled ??= compile()
  // "İ" is the one letter whose lower case is longer, which would shift the places.
  const lower = text.replaceAll('İ', 'i').toLowerCase()
  const spans: DateSpan[] = []
  for (const [form, read] of compiled) {
    form.lastIndex = 0
    for (let match = form.exec(lower); match; match = form.exec(lower)) {
      const { index: start, groups = {} } = match
      const end = start + (groups.whole?.length ?? 0)
      const reading = spans.some((span) => start < span.end && span.start < end) ? null : read(groups)
      if (reading) spans.push({ start, end, ...reading })
      form.lastIndex = reading ? end : start + 1
    }
  }
  return spans.sort((a, b) => a.start - b.start)
}
