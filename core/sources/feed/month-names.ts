import { groupBy } from '../../../shared/util/collections'

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'da', 'pl', 'cs', 'hu', 'ro', 'tr', 'ru', 'uk', 'el']
const ENGLISH = 'january february march april may june july august september october november december'.split(' ')

let foreign: Map<string, number> | undefined

function foreignMonths(): Map<string, number> {
  const months = new Map<string, number>()
  for (const language of LANGUAGES.toReversed()) {
    for (const width of ['short', 'long'] as const) {
      const format = new Intl.DateTimeFormat(language, { day: 'numeric', month: width, timeZone: 'UTC' })
      for (let month = 1; month <= 12; month++) {
        const name = format.formatToParts(Date.UTC(2001, month - 1, 15)).find(({ type }) => type === 'month')
        months.set(name?.value.toLowerCase().replace('.', '') ?? '', month)
      }
    }
  }
  // Sites also cut names to three letters where the language's own short form is longer, or is declined.
  for (const [start, names] of groupBy([...months, ['май', 5] as const], ([name]) => name.slice(0, 3))) {
    const [month, ...others] = new Set(names.map(([, number]) => number))
    if (month && others.length === 0 && /\P{ASCII}/u.test(start) && !months.has(start)) months.set(start, month)
  }
  return months
}

/** 1 to 12 for a month's name, whole or shortened, in the languages that feeds are commonly dated in. */
export function monthNumber(name: string): number | null {
  const word = name.toLowerCase()
  const english = word.length < 3 ? -1 : ENGLISH.findIndex((month) => month.startsWith(word))
  if (english >= 0) return english + 1
  foreign ??= foreignMonths()
  return foreign.get(word) ?? null
}
