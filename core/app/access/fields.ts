import { isDeepStrictEqual } from 'node:util'
import { declaredUse, type Fields, WHERE_TO_CHANGE } from '../../../shared/api/browser-access'
import { InputError } from '../../../shared/util/errors'
import { MASK } from '../../../shared/util/secrets'

type Loose = Record<string, unknown> | undefined

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null

function mapValues(record: object, change: (value: unknown, field: string) => unknown): object {
  return Object.fromEntries(Object.entries(record).map(([field, value]) => [field, change(value, field)]))
}

function hide(secret: unknown): unknown {
  return isObject(secret) ? mapValues(secret, hide) : secret && MASK
}

function unhide(sent: unknown, stored: unknown, name: string): unknown {
  if (isObject(sent)) return mapValues(sent, (value, field) => unhide(value, (stored as Loose)?.[field], name))
  if (sent !== MASK) return sent
  if (!stored || typeof stored !== 'string') throw new InputError(`${name}: is hidden here, so type it in full`)
  return stored
}

/** A record as a browser may read it. `blank` has the defaults that stand in for the owner's fields. */
export function showFields<Whole>(fields: Fields, record: Whole, blank?: unknown): Whole {
  if (Array.isArray(record)) return record.map((one) => showFields(fields, one, blank)) as Whole
  if (!isObject(record)) return record
  return mapValues(record, (value, field) => {
    const [use, standIn] = [declaredUse(fields, field), (blank as Loose)?.[field]]
    if (typeof use === 'object') return showFields(use, value, standIn)
    return use === undefined ? standIn : use === 'secret' ? hide(value) : value
  }) as Whole
}

/**
 * What a browser sent, with the stored value wherever it sent back what it was `shown`. It throws if a closed field is
 * changed. Nothing is compared with a stored value, so a refusal never tells whether a guess was right.
 */
export function admitFields<Sent>(fields: Fields, sent: Sent, stored: unknown, shown: unknown, prefix = ''): Sent {
  const [was, saw] = [stored as Loose, shown as Loose]
  if (Array.isArray(sent)) return sent.map((one, at) => admitFields(fields, one, was?.[at], saw?.[at], prefix)) as Sent
  if (!isObject(sent)) return sent
  return mapValues(sent, (value, field) => {
    const [use, name] = [declaredUse(fields, field), prefix + field]
    if (saw && Object.hasOwn(saw, field) && isDeepStrictEqual(value, saw[field])) return was?.[field]
    if (typeof use === 'object') return admitFields(use, value, was?.[field], saw?.[field], `${name}.`)
    if (use === 'secret') return unhide(value, was?.[field], name)
    if (use === 'open') return value
    throw new InputError(`${name}: can be changed only ${WHERE_TO_CHANGE}`)
  }) as Sent
}

/** Those of a record's fields that `changes` names. */
export function pickChanged<Whole extends object>(whole: Whole, changes: object): Partial<Whole> {
  return Object.fromEntries(Object.entries(whole).filter(([field]) => Object.hasOwn(changes, field))) as Partial<Whole>
}
