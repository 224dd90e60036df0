import { InputError } from '../util/errors'
import { fold } from '../util/fold'

export const MAX_WORDS_LENGTH = 10_000
/** `(720|1080)p` is read as `(720p|1080p)`, which multiplies. This bounds the characters read in all. */
const MAX_WRITTEN_OUT_LENGTH = 100_000

export interface Word {
  kind: 'word' | 'phrase'
  text: string
}
export type Term = Word | { kind: 'choice'; alternatives: Alternatives }
/** A title has to satisfy every term of one alternative. No alternative is empty. */
export type Alternatives = Term[][]
/** Whether words with a space between them are all needed, or any one is enough unless `&` joins them. */
export type Spacing = 'all' | 'any'

/** Characters, quoted phrases and the options of choices, with no space between them. */
type WordGroup = (string | string[])[]

const TOKEN = /(?<![^\s(|"])"[^"]*"|./gsu
const isPhrase = (token: string): boolean => token.length > 1 && token.startsWith('"')

export function parseWords(text: string, spacing: Spacing): Alternatives {
  if (text.length > MAX_WORDS_LENGTH) {
    throw new InputError(`The words are too long: the limit is ${MAX_WORDS_LENGTH.toLocaleString('en')} characters.`)
  }
  return new WordReader(spacing).alternatives(fold(text))
}

class WordReader {
  private remaining = MAX_WRITTEN_OUT_LENGTH

  constructor(private readonly spacing: Spacing) {}

  alternatives(text: string): Alternatives {
    return splitRuns(text).flatMap((runs) => {
      const terms = runs.flatMap((run) => this.terms(run))
      if (terms.length === 0) return []
      return this.spacing === 'all' ? [terms] : joinAmpersands(terms)
    })
  }

  private terms(run: WordGroup): Term[] {
    if (!run.some(Array.isArray)) return readWord(run.join(''))
    const alternatives = this.writeOut(run).flatMap((spelling) => this.alternatives(spelling))
    return alternatives.length > 1 ? [{ kind: 'choice', alternatives }] : alternatives.flat()
  }

  private writeOut(run: WordGroup): string[] {
    let spellings = ['']
    for (const part of run) {
      const endings = typeof part === 'string' ? [part] : part
      if (endings.length > 0) spellings = spellings.flatMap((start) => endings.map((end) => this.spend(start + end)))
    }
    return spellings
  }

  private spend(spelling: string): string {
    this.remaining -= spelling.length
    if (this.remaining >= 0) return spelling
    const limit = MAX_WRITTEN_OUT_LENGTH.toLocaleString('en')
    throw new InputError(`The choices are too long once written out: the limit is ${limit} characters.`)
  }
}

function readWord(text: string): Word[] {
  if (!isPhrase(text) || !text.endsWith('"')) return [{ kind: 'word', text }]
  const phrase = text.slice(1, -1).trim()
  return phrase ? [{ kind: 'phrase', text: phrase }] : []
}

/** Splits at each `|` outside a choice, and then at spaces. */
function splitRuns(text: string): WordGroup[][] {
  const tokens = text.match(TOKEN) ?? []
  const choices = findChoices(tokens)
  let run: WordGroup = []
  let runs = [run]
  const alternatives = [runs]
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as string
    const cuts = choices.get(at)
    if (cuts) {
      const options = cuts.slice(1).map((cut, n) => tokens.slice((cuts[n] as number) + 1, cut).join(''))
      run.push(options.map((option) => option.trim()).filter(Boolean))
      at = cuts.at(-1) as number
    } else if (token === '|') {
      run = []
      runs = [run]
      alternatives.push(runs)
    } else if (isPhrase(token) || !token.trim()) {
      run = []
      runs.push(isPhrase(token) ? [token] : [], run)
    } else {
      run.push(typeof run.at(-1) === 'string' ? run.pop() + token : token)
    }
  }
  return alternatives.map((all) => all.filter((parts) => parts.length > 0))
}

/** For each `(` that is closed and has a `|` of its own: where it, its bars and its `)` are. */
function findChoices(tokens: string[]): Map<number, number[]> {
  const choices = new Map<number, number[]>()
  const open: [number, ...number[]][] = []
  tokens.forEach((token, at) => {
    if (token === '(') open.push([at])
    if (token === '|') open.at(-1)?.push(at)
    const cuts = token === ')' ? open.pop() : undefined
    if (cuts && cuts.length > 1) choices.set(cuts[0], [...cuts, at])
  })
  return choices
}

function joinAmpersands(terms: Term[]): Alternatives {
  const alternatives: Alternatives = []
  let joined: Term[] | undefined
  for (const term of terms) {
    if (term.kind === 'word' && term.text === '&' && terms.length > 1) {
      joined = alternatives.at(-1)
    } else {
      if (joined) joined.push(term)
      else alternatives.push([term])
      joined = undefined
    }
  }
  return alternatives
}
