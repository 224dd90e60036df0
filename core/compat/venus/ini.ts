import { WeirError } from '../../../shared/util/errors'

const MAX_VALUE_LENGTH = 100_000
const MAX_REFERENCE_DEPTH = 10
/** Keys that name files, in which a quote or a # cannot be meant as part of the value. */
const FILE_KEYS = ['filters', 'filter_directories', 'template_files', 'output_dir']

interface Option {
  value: string
  line: number
}

/** An ini file as Python's ConfigParser reads it. */
export class Ini {
  /** What was read as ConfigParser reads it, but may be a mistake. */
  readonly warnings: string[] = []
  readonly #path: string
  readonly #sections = new Map<string, { line: number; options: Map<string, Option> }>()

  constructor(path: string, text: string) {
    this.#path = path
    let options: Map<string, Option> | undefined
    let open: { key: string; option: Option; indent: number } | undefined
    for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
      const [line, content, indent] = [index + 1, written.trim(), written.search(/\S/)]
      const isContinued = open !== undefined && indent > open.indent
      if (/^($|[#;])/.test(content) || /^rem(\s|$)/i.test(written)) continue
      if (open && isContinued) open.option.value += `\n${this.#valueOf(open.key, content, line)}`
      else if (content.startsWith('[')) {
        const name = /^\[(.+?)\]\s*([#;].*)?$/.exec(content)?.[1]?.trim()
        if (!name) throw this.fault(line, 'a section is written as [name], on a line of its own')
        options = this.#sections.get(name)?.options ?? new Map()
        if (!this.#sections.has(name)) this.#sections.set(name, { line, options })
        open = undefined
      } else {
        if (!options) throw this.fault(line, 'this comes before any section, such as [Planet]')
        const at = content.search(/[=:]/)
        if (at < 1 || content.startsWith('://', at))
          throw this.fault(line, 'this is neither a [section], nor “name = value”, nor indented to continue a value')
        const key = content.slice(0, at).trim().toLowerCase()
        const value = (content.slice(at + 1).split(/\s;/)[0] ?? '').trim()
        open = { key, option: { value: value === '""' ? '' : this.#valueOf(key, value, line), line }, indent }
        options.set(key, open.option)
      }
    }
  }

  get sections(): string[] {
    return [...this.#sections.keys()].filter((name) => name !== 'DEFAULT')
  }

  /** The section's options with those of [DEFAULT]. Empty if there is no such section. */
  optionsOf(section: string): Record<string, string> {
    if (!this.#sections.has(section)) return {}
    const keys = ['DEFAULT', section].flatMap((name) => [...(this.#sections.get(name)?.options.keys() ?? [])])
    return Object.fromEntries(keys.map((key) => [key, this.#expand(section, key, 0).trim()]))
  }

  lineOf(section: string, key = ''): number {
    return this.#find(section, key)?.line ?? this.#sections.get(section)?.line ?? 1
  }

  placeOf(line: number): string {
    return `${this.#path}, line ${line}`
  }

  fault(line: number, cause: string): WeirError {
    return new WeirError(`${this.placeOf(line)}: ${cause}`)
  }

  #valueOf(key: string, written: string, line: number): string {
    const bare = (written.split(/\s[#;]\s/)[0] ?? '').trim().replace(/^(["'])(.*)\1$/, '$2')
    if (FILE_KEYS.includes(key)) return bare
    if (bare !== written)
      this.warnings.push(`${this.placeOf(line)}: as in Venus, ${key} is all of ${written}, with any quotes or comment`)
    return written
  }

  #find(section: string, key: string): Option | undefined {
    return this.#sections.get(section)?.options.get(key) ?? this.#sections.get('DEFAULT')?.options.get(key)
  }

  #expand(section: string, key: string, depth: number, done = new Map<string, string>()): string {
    const { value = '', line = 1 } = this.#find(section, key) ?? {}
    if (!value.includes('%(')) return value
    if (depth > MAX_REFERENCE_DEPTH) throw this.fault(line, `${key} refers to itself`)
    let length = value.length
    return value.replace(/%%|%\(([^()]*)\)s/g, (whole, written?: string) => {
      if (written === undefined) return '%'
      const name = written.toLowerCase()
      if (name === '__name__') return section
      if (!this.#find(section, name)) throw this.fault(line, `${whole} names nothing in [${section}] or [DEFAULT]`)
      const expanded = done.get(name) ?? this.#expand(section, name, depth + 1, done)
      done.set(name, expanded)
      length += expanded.length
      if (length > MAX_VALUE_LENGTH) throw this.fault(line, `${key} is longer than ${MAX_VALUE_LENGTH} characters`)
      return expanded
    })
  }
}
