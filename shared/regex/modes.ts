import { invalid, type Modes } from './scanner'

const INLINE: Record<string, keyof Modes> = {
  i: 'caseless',
  m: 'multiline',
  s: 'dotAll',
  x: 'extended',
  n: 'noAutoCapture',
  U: 'ungreedy',
  u: 'unicode',
}

/** `flags` are PHP's letters. A is for the caller; X, J and S change nothing that is accepted here. */
export function modesOf(flags: string, bytes: boolean): Modes {
  const unknown = /[^imsxuADUXJSn]/u.exec(flags)
  if (unknown) invalid(`“${unknown[0]}” is not a flag`)
  return {
    caseless: flags.includes('i'),
    multiline: flags.includes('m'),
    dotAll: flags.includes('s'),
    extended: flags.includes('x'),
    extendedMore: false,
    ungreedy: flags.includes('U'),
    noAutoCapture: flags.includes('n'),
    unicode: flags.includes('u'),
    dollarEndOnly: flags.includes('D'),
    bytes,
  }
}

/** Applies the letters of `(?i-s)` or `(?^x)`. `u` and `a` are Python's. */
export function changeModes(modes: Modes, letters: string): Modes {
  const [on = '', off = ''] = letters.startsWith('^') ? [letters.slice(1), 'imnsx'] : letters.split('-')
  const changed = { ...modes }
  const set = (letter: string, value: boolean): void => {
    if (letter === 'x') changed.extendedMore = value && on.includes('xx')
    if (letter === 'a' && value) changed.unicode = false
    else if (letter !== 'J') changed[INLINE[letter] ?? invalid(`“${letter}” in (?${letters}) is not a flag`)] = value
  }
  for (const letter of off) set(letter, false)
  for (const letter of on) if (letters.startsWith('^') || !off.includes(letter)) set(letter, true)
  return changed
}
