import type * as z from 'zod'
import { check } from '../../../shared/api/contract'
import { messageOf, WeirError } from '../../../shared/util/errors'

/** An object in a JSON config, read as Go reads one: keys in any case, and null for absent. */
export class ConfigSection {
  readonly #place: string
  readonly #entries: Map<string, [key: string, value: unknown]>
  readonly #asked = new Set<string>()

  /** `place` goes before a key to say where it is. */
  constructor(place: string, value: unknown) {
    if (typeof value !== 'object' || value === null || Array.isArray(value))
      throw new WeirError(`${place.replace(/\.$/, ': ')}it must be an object, in { and }`)
    this.#place = place
    this.#entries = new Map(Object.entries(value).map((entry) => [entry[0].toLowerCase(), entry]))
  }

  refuse(key: string, cause: string): never {
    throw new WeirError(`${this.#place}${key}: ${cause}`)
  }

  at<Value>(key: string, read: () => Value): Value {
    try {
      return read()
    } catch (error) {
      return this.refuse(key, messageOf(error))
    }
  }

  checked<Schema extends z.ZodType>(key: string, schema: Schema, value: unknown): z.output<Schema> {
    return this.at(key, () => check(schema, value))
  }

  text(key: string): string {
    const value = this.#get(key) ?? ''
    return typeof value === 'string' ? value : this.refuse(key, 'it must be text, in quotes')
  }

  /** One text stands for a list of one. */
  texts(key: string): string[] {
    const values = [this.#get(key) ?? []].flat()
    return values.every((value) => typeof value === 'string')
      ? values
      : this.refuse(key, 'it must be text, or a list of texts')
  }

  number(key: string): number {
    const value = this.#get(key) ?? 0
    const number = typeof value === 'number' || typeof value === 'string' ? Number(value) : Number.NaN
    return number >= 0 ? number : this.refuse(key, `${JSON.stringify(value)} is not a number, 0 or more`)
  }

  sections(key: string): ConfigSection[] {
    return [this.#get(key) ?? []]
      .flat()
      .map((value, index) => new ConfigSection(`${this.#place}${key}[${index}].`, value))
  }

  /** A warning for each key that nothing has asked for. */
  unread(): string[] {
    return [...this.#entries].flatMap(([lower, [key]]) =>
      this.#asked.has(lower) ? [] : `${this.#place}${key}: this key is not known, and is ignored`,
    )
  }

  #get(key: string): unknown {
    this.#asked.add(key.toLowerCase())
    return this.#entries.get(key.toLowerCase())?.[1]
  }
}
