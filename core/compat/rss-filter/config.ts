import { existsSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { XMLValidator } from 'fast-xml-parser'
import { check } from '../../../shared/api/contract'
import { type Condition, cautionFor, KEYWORDS, type RuleSet, ruleSetSchema } from '../../../shared/model/filtered-feed'
import { InputError, messageOf, WeirError } from '../../../shared/util/errors'
import { readAddress } from '../../articles/address'
import { lineAt, readTextFile } from '../../platform/storage/read-input'
import { textOf, type XmlElement, XmlReader } from '../../sources/feed/xml-elements'
import { checkCondition } from '../../sources/filtered/blocks'

const SET_KEYWORDS = ['source', 'timeout', 'useragent', 'titleduplicateremove', 'linkduplicateremove', 'rules']

export interface RssFilterConfig {
  title: string | null
  sets: RuleSet[]
  /** What was ignored, as rss-filter ignores it, but may be a mistake. */
  warnings: string[]
}

function readSwitch(text: string): boolean {
  if (!/^(true|false|1|0|yes|no)$/i.test(text)) throw new InputError(`“${text}” is neither true nor false`)
  return /^[t1y]/i.test(text)
}

/** Reads the elements of one config, and knows where in the file each is. */
class ConfigReader {
  readonly warnings: string[] = []
  readonly #path: string
  readonly #text: string
  readonly #xml = new XmlReader('')

  constructor(path: string, text: string) {
    this.#path = path
    this.#text = text
  }

  /** The child elements that are known and not empty. */
  childrenOf(content: string, known: string[]): XmlElement[] {
    const children = this.#xml.children(content).filter(({ inner }) => inner.trim())
    for (const child of children)
      if (!known.includes(child.name))
        this.warnings.push(`${this.#placeOf(child)}: <${child.name}> is not a keyword here, and is ignored`)
    return children.filter(({ name }) => known.includes(name))
  }

  setOf(element: XmlElement): RuleSet {
    const children = this.childrenOf(element.inner, SET_KEYWORDS)
    const all = <Value>(name: string, read: (text: string) => Value): Value[] =>
      children.filter((child) => child.name === name).map((child) => this.#at(child, () => read(textOf(child))))
    const { shape } = ruleSetSchema
    const fields = {
      sources: all('source', (text) => ({ url: this.#addressOf(text) })),
      timeoutSeconds: all('timeout', (text) =>
        check(shape.timeoutSeconds, Number(text) === 0 ? null : Number(text)),
      ).at(-1),
      userAgent: all('useragent', (text) => check(shape.userAgent, text)).at(-1),
      uniqueTitles: all('titleduplicateremove', readSwitch).at(-1),
      uniqueLinks: all('linkduplicateremove', readSwitch).at(-1),
      blocks: children
        .filter(({ name }) => name === 'rules')
        .map((rules) => this.#blockOf(rules))
        .filter((block) => block.length > 0),
    }
    if (fields.blocks.length === 0)
      this.warnings.push(`${this.#placeOf(element)}: this <ruleSet> has no rules, so it keeps nothing`)
    return this.#at(element, () => check(ruleSetSchema, fields))
  }

  #blockOf(element: XmlElement): Condition[] {
    const keywords = new Map(KEYWORDS.map((keyword) => [keyword.toLowerCase(), keyword]))
    return this.childrenOf(element.inner, [...keywords.keys()]).flatMap((child) => {
      const condition = { keyword: keywords.get(child.name) as Condition['keyword'], value: textOf(child) }
      if (condition.value) this.#at(child, () => checkCondition(condition))
      const caution = cautionFor(condition)
      if (caution) this.warnings.push(`${this.#placeOf(child)}: ${caution}`)
      return condition.value ? condition : []
    })
  }

  #addressOf(text: string): string {
    const beside = resolve(dirname(this.#path), text)
    return readAddress(existsSync(beside) ? beside : text)
  }

  #at<Value>(element: XmlElement, read: () => Value): Value {
    try {
      return read()
    } catch (error) {
      const cause = messageOf(error)
      throw new WeirError(
        `${this.#placeOf(element)}: ${cause.includes('does not read') ? cause : `<${element.name}>: ${cause}`}`,
      )
    }
  }

  #placeOf({ name, inner }: XmlElement): string {
    const lower = this.#text.toLowerCase()
    const exact = lower.indexOf(`<${name}>${inner.toLowerCase()}`)
    return `${this.#path}, line ${lineAt(this.#text, exact >= 0 ? exact : lower.indexOf(`<${name}`))}`
  }
}

/** An rss-filter config in Weir's own types. A fault names the file, the line and the cause. */
export async function readRssFilterConfig(path: string): Promise<RssFilterConfig> {
  const text = (await readTextFile(path)).replace(/\r\n?/g, '\n')
  const verdict = XMLValidator.validate(text.replace(/<\?xml[^>]*>/, ''))
  if (verdict !== true) throw new WeirError(`${path}, line ${verdict.err.line}: ${verdict.err.msg}`)
  const reader = new ConfigReader(path, text)
  const root = new XmlReader('').children(text).find(({ name }) => name === 'config')
  if (!root) throw new WeirError(`${path}, line 1: the root element of ${basename(path)} must be <config>`)

  const children = reader.childrenOf(root.inner, ['title', 'ruleset'])
  const title = children.findLast(({ name }) => name === 'title')
  const sets = children.filter(({ name }) => name === 'ruleset').map((set) => reader.setOf(set))
  return { title: title ? textOf(title) : null, sets, warnings: reader.warnings }
}
