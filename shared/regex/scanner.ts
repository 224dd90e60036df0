import { InputError } from '../util/errors'

export function invalid(reason: string): never {
  throw new InputError(`The regular expression does not read: ${reason}.`)
}

export function unsupported(feature: string): never {
  throw new InputError(`The regular expression uses ${feature}, which Weir does not support.`)
}

/** The settings that a pattern can change as it goes. */
export interface Modes {
  caseless: boolean
  multiline: boolean
  dotAll: boolean
  extended: boolean
  /** `xx`: spaces are ignored in classes too. */
  extendedMore: boolean
  ungreedy: boolean
  noAutoCapture: boolean
  unicode: boolean
  dollarEndOnly: boolean
  /** PHP without `u` reads `\xE9` as a byte of UTF-8, not as a character. */
  bytes: boolean
}

export class Scanner {
  constructor(
    private rest: string,
    public modes: Modes,
  ) {}

  /** Patterns given to `sees`, `peek` and `take` start with `^`. */
  sees(pattern: RegExp): boolean {
    return pattern.test(this.rest)
  }

  peek(pattern: RegExp): RegExpExecArray | null {
    return pattern.exec(this.rest)
  }

  take(pattern: RegExp): RegExpExecArray | null {
    const match = this.peek(pattern)
    if (match) this.rest = this.rest.slice(match[0].length)
    return match
  }

  takeCodePoint(): number | undefined {
    return this.take(/^./su)?.[0].codePointAt(0)
  }

  /** Moves past what means nothing here, and turns a `\Q…\E` that comes next into escapes. */
  skip(ignored?: RegExp): void {
    for (;;) {
      const quoted = this.take(/^\\Q(.*?)(?:\\E|$)/s)?.[1]
      if (quoted) this.rest = [...quoted].map((char) => escapeOf(char.codePointAt(0) as number)).join('') + this.rest
      if (quoted === undefined && !this.take(/^\\E/) && !(ignored && this.take(ignored))) return
    }
  }
}

export const escapeOf = (codePoint: number): string => `\\u{${codePoint.toString(16)}}`
