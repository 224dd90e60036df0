import { WeirError } from '../../../shared/util/errors'

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }
const PIECE = /\\x([\da-f]{1,4})|\\([0-7]{1,3})|\\(.)|(\s+)|(.)/gis
const VARIANT = '@Variant('

/** Splits a value at the commas outside quotes, and undoes Qt's escapes. */
function readItems(value: string): string[] {
  const items: string[] = []
  let [item, gap, isQuoted] = ['', '', false]
  for (const [, hex, octal, escaped, space, plain] of value.matchAll(PIECE)) {
    if (plain === ';' && !isQuoted) break
    if (plain === '"') isQuoted = !isQuoted
    else if (space && !isQuoted) gap = item && space
    else if (plain === ',' && !isQuoted) {
      items.push(item)
      item = ''
      gap = ''
    } else {
      const code = hex ?? octal
      const text = escaped ? (ESCAPES[escaped] ?? escaped) : (space ?? plain)
      item += gap + (code ? String.fromCharCode(Number.parseInt(code, hex ? 16 : 8)) : text)
      gap = ''
    }
  }
  return [...items, item]
}

/** A QVariantMap of strings: its type and size, then each key, the value's type and the value. */
function readStringMap(bytes: Buffer): [string, string][] {
  let at = 4
  const number = (): number => {
    at += 4
    return bytes.readInt32BE(at - 4)
  }
  const text = (): string => {
    const length = Math.max(number(), 0)
    at += length
    return new TextDecoder('utf-16be').decode(bytes.subarray(at - length, at))
  }
  const pairs: [string, string][] = []
  for (let left = number(); left > 0; left--) {
    const key = text()
    number()
    pairs.push([key, text()])
  }
  return pairs
}

/** A settings file as Qt writes it. A key is its section and its name, as in `RSS/Session/RefreshInterval`. */
export class QtSettings {
  readonly #values = new Map<string, string>()

  constructor(text: string) {
    let section = ''
    for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
      const content = line.trim()
      const equals = content.indexOf('=')
      if (!content || /^[;#]/.test(content)) continue
      if (/^\[[^\]]*\]/.test(content)) section = content.slice(1, content.indexOf(']')).trim()
      else if (equals > 0) {
        const key = `${section}/${content.slice(0, equals).trim()}`
        this.#values.set(key.replace(/\\+/g, '/').toLowerCase(), content.slice(equals + 1))
        // A line that is passed over could be the one that names the VPN.
      } else throw new WeirError(`line ${index + 1}: this is neither a [section] nor a key=value setting`)
    }
  }

  list(key: string): string[] {
    const value = this.#values.get(key.toLowerCase())?.trim()
    if (!value || value === '@Invalid()') return []
    return readItems(value).map((item) => item.replace(/^@(?:ByteArray|String)\((.*)\)$|^@(?=@)/s, '$1'))
  }

  /** The first of the keys that is set. */
  text(...keys: string[]): string {
    return keys.map((key) => this.list(key).join(', ')).find(Boolean) ?? ''
  }

  flag(...keys: string[]): boolean | undefined {
    const text = this.text(...keys)
    if (!text) return undefined
    if (/^(true|false|1|0)$/i.test(text)) return /^(true|1)$/i.test(text)
    throw new WeirError(`the setting ${keys[0]} is “${text}”, not true or false`)
  }

  number(...keys: string[]): number | undefined {
    const text = this.text(...keys)
    if (!text) return undefined
    if (/^-?\d+$/.test(text)) return Number(text)
    throw new WeirError(`the setting ${keys[0]} is “${text}”, not a whole number`)
  }

  decimal(...keys: string[]): number | undefined {
    const text = this.text(...keys)
    if (!text) return undefined
    if (Number.isFinite(Number(text))) return Number(text)
    throw new WeirError(`the setting ${keys[0]} is “${text}”, not a number such as 1.5`)
  }

  map(key: string): [string, string][] {
    const text = this.text(key)
    if (!text.startsWith(VARIANT)) return []
    try {
      return readStringMap(Buffer.from(text.slice(VARIANT.length, -1), 'latin1'))
    } catch {
      throw new WeirError(`the setting ${key} is cut off`)
    }
  }
}
