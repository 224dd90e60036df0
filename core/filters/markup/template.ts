import { InputError } from '../../../shared/util/errors'
import { escapeMarkup } from '../../platform/markup/html-text'
import { lineAt } from '../../platform/storage/read-input'

/** Text is escaped unless the template says otherwise; markup is not. */
export type Value = string | number | boolean | null | undefined | { markup: string } | Scope[]
export type Scope = { [name: string]: Value }

interface Directive {
  kind: string
  name: string
  escape?: string
  isGlobal: boolean
  body: Part[]
  otherwise?: Part[]
  at: number
}
type Part = string | Directive

const TAG = /<(?:!--\s*)?(\/?)TMPL_(\w+)([^<>]*?)\s*(?:--|\/)?>(\r?\n)?|### [^\n]*/g

function settingsOf(written: string): Record<string, string | undefined> {
  const found = written.matchAll(/(?:(\w+)\s*=\s*)?(?:"([^"]*)"|'([^']*)'|([^\s"']+))/g)
  return Object.fromEntries(Array.from(found, ([, key = 'name', a, b, c]) => [key.toLowerCase(), a ?? b ?? c]))
}

function parse(template: string): Part[] {
  const top: Part[] = []
  const open: Directive[] = []
  const fault = (at: number, cause: string): Error => new InputError(`line ${lineAt(template, at)}: ${cause}`)
  const add = (part: Part): number => (open.at(-1)?.otherwise ?? open.at(-1)?.body ?? top).push(part)
  let end = 0
  for (const { 0: whole, 1: closes, 2: kind, 3: written = '', 4: newline = '', index: at } of template.matchAll(TAG)) {
    add(template.slice(end, at))
    end = at + whole.length
    if (!kind) continue
    const inner = open.at(-1)
    if (closes) {
      if (open.pop()?.kind !== kind) throw fault(at, `</TMPL_${kind}> closes nothing`)
    } else if (kind === 'ELSE') {
      if (!inner || inner.otherwise) throw fault(at, '<TMPL_ELSE> belongs to no condition')
      inner.otherwise = []
    } else {
      const { name, escape: how, global } = settingsOf(written)
      if (!/^(VAR|IF|UNLESS|LOOP)$/.test(kind)) throw fault(at, `<TMPL_${kind}> is not supported`)
      if (!name) throw fault(at, `<TMPL_${kind}> needs a name`)
      const directive = { kind, name, escape: how?.toUpperCase(), isGlobal: global !== '0', body: [], at }
      add(directive)
      if (kind === 'VAR') add(newline)
      else open.push(directive)
    }
  }
  const [unclosed] = open
  if (unclosed) throw fault(unclosed.at, `<TMPL_${unclosed.kind}> is never closed`)
  return [...top, template.slice(end)]
}

function lookUp({ name, isGlobal }: Directive, scopes: Scope[]): Value {
  const every = /^__EVERY__(\d+)$/.exec(name)?.[1]
  const [inner] = scopes
  if (every) return !inner?.__LAST__ && Number(inner?.__PASS__) % Number(every) === 0
  return scopes.slice(0, isGlobal ? undefined : 1).find((scope) => Object.hasOwn(scope, name))?.[name]
}

function textOf(value: Value): string {
  if (Array.isArray(value)) return String(value.length)
  if (typeof value === 'boolean') return String(Number(value))
  return value && typeof value === 'object' ? value.markup : String(value ?? '')
}

function written(value: Value, how: string | undefined): string {
  const text = textOf(value)
  if (how === 'URL') return new URLSearchParams({ '': text }).toString().slice(1)
  const isAsItIs = how === undefined ? typeof value === 'object' : how === 'NONE' || how === '0'
  return isAsItIs ? text : escapeMarkup(text).replaceAll('&apos;', '&#39;')
}

function positionOf(index: number, total: number): Scope {
  const [__FIRST__, __LAST__] = [index === 0, index === total - 1]
  const counts = { __ODD__: index % 2 === 0, __PASS__: index + 1, __PASSTOTAL__: total }
  return { __FIRST__, __LAST__, __INNER__: !__FIRST__ && !__LAST__, ...counts }
}

function fill(parts: Part[], scopes: Scope[]): string {
  const filled = parts.map((part) => {
    if (typeof part === 'string') return part
    const value = lookUp(part, scopes)
    if (part.kind === 'VAR') return written(value, part.escape)
    const isTrue = typeof value === 'string' ? value !== '' : !/^0?$/.test(textOf(value))
    if (isTrue === (part.kind === 'UNLESS')) return fill(part.otherwise ?? [], scopes)
    if (part.kind !== 'LOOP') return fill(part.body, scopes)
    const rows = Array.isArray(value) ? value : []
    return rows.map((row, at) => fill(part.body, [{ ...row, ...positionOf(at, rows.length) }, ...scopes])).join('')
  })
  return filled.join('')
}

/** htmltmpl's variables, conditions and loops. */
export function fillTemplate(template: string, values: Scope): string {
  return fill(parse(template), [values])
}
