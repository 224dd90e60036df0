const NOT_ASCII = /[\u0080-\uffff]/
const APOSTROPHES = /[‘’‚‛ʼ]/g
const ACCENTS = /(?<=[a-zα-ω])\p{M}+/giu
const QUOTES = /[“”„‟]/g
// A character with whatever may compose with it: accents, Hangul vowels and finals, half-width voicing marks.
const CLUSTER = /.(?:\p{M}|[\u1160-\u11ff\uff9e\uff9f])*/gsu

/** Makes case, full-width forms, curly quotes and composed or decomposed letters equal. Accents are kept. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase()
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/i\u0307+/g, 'i') // What “İ” lowers to.
    .replace(APOSTROPHES, "'")
    .replace(QUOTES, '"')
    .normalize('NFC')
}

/** Drops the accents of Latin and Greek letters only: in other scripts a mark makes a different letter. */
export function withoutAccents(text: string): string {
  return NOT_ASCII.test(text) ? text.normalize('NFD').replace(ACCENTS, '').normalize('NFC') : text
}

/** For a filter box, where "episode" finds "Épisode". Rules keep accents apart. */
export function foldForFilter(text: string): string {
  return withoutAccents(fold(text))
}

export type Span = [start: number, end: number]

/** Folds, and gives for each index of the result the span of `text` that it came from. */
export function foldWithOrigins(text: string): { folded: string; origins: Span[] } {
  let folded = ''
  const origins: Span[] = []
  for (const { 0: cluster, index } of text.matchAll(CLUSTER)) {
    folded += fold(cluster)
    while (origins.length < folded.length) origins.push([index, index + cluster.length])
  }
  return { folded, origins }
}
