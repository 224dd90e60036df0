export interface KeyPress {
  key: string
  code: string
  ctrlKey: boolean
  metaKey: boolean
  altKey: boolean
  shiftKey: boolean
}

/** A key press as the command table writes it. Null for one that no command can have. */
export function nameKeyPress(
  { key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyPress,
  isMac: boolean,
): string | null {
  if (altKey || (isMac ? ctrlKey : metaKey)) return null
  // On a Cyrillic or French layout the letter or digit is known by its position.
  const position = /^(?:Key|Digit)(.)$/.exec(code)?.[1]
  const isForeign = key.length === 1 && (key > '~' || (code.startsWith('Digit') && (ctrlKey || metaKey)))
  const name = isForeign && position ? position : key.length === 1 ? key.toUpperCase() : key
  const isSign = /^[^A-Z]$/.test(name)
  const parts = [
    (ctrlKey || metaKey) && 'Mod',
    shiftKey && !isSign && 'Shift',
    isMac && name === 'Backspace' ? 'Delete' : name,
  ]
  return parts.filter(Boolean).join('+')
}

/** A text field needs these keys for itself. */
export function belongsToTyping(keys: string): boolean {
  return keys === 'Mod+C' || keys === 'Mod+Z' || !/^Mod\+|F\d+$|^Escape$/.test(keys)
}

export function showKeys(keys: string, isMac: boolean): string {
  const named = keys.replace('Escape', 'Esc')
  return isMac ? named.replace('Mod+', '⌘').replace('Shift+', '⇧') : named.replace('Mod', 'Ctrl')
}
