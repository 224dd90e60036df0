import { remember } from '../../../../shared/util/collections'

// The words of relative dates come from the runtime's locale data, so no language has a table here.

const LANGUAGES = 'en ru uk fr de es pt it nl pl cs sk hu ro bg el tr sv da nb fi id vi zh zh-Hant ja ko'.split(' ')
const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const
/** One amount for each plural form. */
const AMOUNTS = [1, 2, 3, 5, 21]
/** Shortenings that sites use and the locale data lacks. */
const SHORT_UNITS = {
  second: 's sec secs',
  minute: 'm min mins mn 分',
  hour: 'h hr hrs 时 時',
  day: 'd дн',
  week: 'w wk wks',
  month: 'mo mos mon mth mths 月',
  year: 'y yr yrs',
}
const SHORT_DAYS = {
  'y-day': 'yesterday',
  yday: 'yesterday',
  вчора: 'yesterday',
  'just now': 'now',
  'a moment ago': 'now',
  'moments ago': 'now',
  'только что': 'now',
  刚刚: 'now',
}

export interface DateWords {
  /** "Stunden" is an hour. */
  units: Map<string, string>
  /** "Вчера" is yesterday, and "le mois dernier" is 1 month ago. */
  phrases: Map<string, string>
  /** Words such as "ago", "il y a" and "назад". */
  pastMarks: Set<string>
}

const plain = (words: string): string => words.toLowerCase().replaceAll('.', '').replace(/\s+/g, ' ').trim()

function learnUnit({ units, pastMarks }: DateWords, language: string, unit: (typeof UNITS)[number]): void {
  for (const style of ['long', 'short'] as const) {
    const relative = new Intl.RelativeTimeFormat(language, { style })
    const counted = new Intl.NumberFormat(language, { style: 'unit', unit, unitDisplay: style })
    for (const amount of AMOUNTS) {
      const name = plain(counted.format(amount).replace(/\p{N}/gu, ''))
      const [before = '', after = ''] = relative
        .format(-amount, unit)
        .split(/\p{N}+/u)
        .map(plain)
      // The unit may be declined here ("vor 2 Tagen"), and is followed by the word for "ago" if none came before.
      const [declined = '', ...rest] = /^\S+[前]$/.test(after) ? [after.slice(0, -1), '前'] : after.split(' ')
      for (const word of [name, declined])
        if (/^[\p{L}\p{M}]+$/u.test(word) && !/^(?:[a-z]|de)$/.test(word)) remember(units, word, () => unit)
      if (after) pastMarks.add(before || rest.join(' '))
    }
  }
}

function learn(): DateWords {
  const words: DateWords = { units: new Map(), phrases: new Map(Object.entries(SHORT_DAYS)), pastMarks: new Set() }
  for (const [unit, names] of Object.entries(SHORT_UNITS))
    for (const name of names.split(' ')) words.units.set(name, unit)
  for (const language of LANGUAGES) {
    for (const unit of UNITS) learnUnit(words, language, unit)
    const format = new Intl.RelativeTimeFormat(language, { numeric: 'auto' })
    const add = (phrase: string, english: string): unknown =>
      /\d|^\w\w$/.test(phrase) || remember(words.phrases, plain(phrase), () => english)
    add(format.format(0, 'day'), 'today')
    add(format.format(-1, 'day'), 'yesterday')
    add(format.format(-2, 'day'), '2 days ago')
    for (const unit of ['week', 'month', 'year'] as const) add(format.format(-1, unit), `1 ${unit} ago`)
  }
  words.pastMarks.delete('')
  return words
}

let learnt: DateWords | undefined

export function dateWords(): DateWords {
  learnt ??= learn()
  return learnt
}
