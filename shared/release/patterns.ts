// Pieces of the patterns that read a title. All of them expect lower case.

/** Builds a pattern from a raw template, so that it can be composed of named pieces. */
export function pattern(flags = ''): (parts: TemplateStringsArray, ...pieces: string[]) => RegExp {
  return (parts, ...pieces) => new RegExp(String.raw(parts, ...pieces), flags)
}

export function anyOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join('|')})`
}

/** Alternatives with commas between them. A space in one stands for any sign that parts words, or for none. */
export function phrases(list: string): string {
  return `(?:${list.trim().split(/,\s+/).join('|').replaceAll(' ', '[ .-]?')})`
}

// Scripts written without spaces are left out: a number may touch them.
const WORD_CHARACTER = '[a-z0-9à-öø-ɏа-џґ]'
export const START = `(?<!${WORD_CHARACTER})`
export const END = `(?!${WORD_CHARACTER})`

/** Chinese, Japanese and Korean letters, for a character class. */
export const CJK = String.raw`\u3040-\u9fff\uac00-\ud7af`
/** The letters of those and of Cyrillic, Hebrew, Arabic and Thai. Greek is left out, as it adorns Latin names. */
export const NOT_LATIN = String.raw`${CJK}\u0400-\u06ff\u0e00-\u0e7f`

export function spellings(table: [unknown, string][]): string {
  return table.map(([, spelling]) => spelling).join('|')
}

/** Gives the value of the highest row that the text names. */
export function reader<Value>(table: [Value, string][]): (text: string) => Value | null {
  const word = (spelling: string): RegExp => pattern()`${START}(?:${spelling})${END}`
  const any = word(spellings(table))
  const rows = table.map(([value, spelling]) => ({ value, named: word(spelling) }))
  return (text) => (any.test(text) ? (rows.find(({ named }) => named.test(text))?.value ?? null) : null)
}

/** The end of an episode's number, which a version may follow. */
export const NUMBER_END = String.raw`(?=(?:v\d)?${END})`
export const YEAR = String.raw`(?:19\d\d|20[0-3]\d)`

export const SEASON_WORD = anyOf(`
  seasons? saisons? staffeln? stagion[ei] temporadas? temp? seizoen s[äæe]song? sason kausi sezon[au]? sezonul
  s[ée]ria évad сезон[ыи]? 시즌 シーズン`)

export const EPISODE_WORD = anyOf(`
  [ée]pisodes? epis[oó]dios? episodi episodul epizoda? eps? ép folgen? aflevering afl cap[ií]tulos? cap puntata
  avsnitt afsnit jakso odcinek odc b[öo]l[üu]m tập сери[яий] сері[яїй] эпизоды? епізоди? выпуски?`)

/** The "of" in "3 of 8". */
export const OF_WORD = anyOf('of de di von van sur из із з')

/** What fansubs write after the number: a language, or that the run has ended. */
export const FANSUB_WORD = anyOf(`
  vostfr vosta? vf raw subbed dubbed sub eng ita multi end fin final ova oad ona sp special batch uncensored`)
