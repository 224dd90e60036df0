import { InputError } from '../shared/util/errors'

type Flags = Record<string, string | boolean>

function readSwitch(name: string, value = 'true'): boolean {
  if (!/^(1|0|t|f|true|false)$/i.test(value)) throw new InputError(`-${name} takes true or false, not “${value}”`)
  return /^[1t]/i.test(value)
}

/** Flags as Go programs take them: one dash or two, `-z=0` or `-z 0`, and a switch's value only after `=`. */
export function readGoFlags<Known extends Flags>(
  words: string[],
  defaults: Known,
): { flags: Known; operands: string[] } {
  const flags: Flags = { ...defaults }
  const operands: string[] = []
  const rest = [...words]
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, given] = /^--?([^-=][^=]*)(?:=(.*))?$/s.exec(word) ?? []
    if (word === '--') operands.push(...rest.splice(0))
    else if (!name) operands.push(word)
    else if (!Object.hasOwn(defaults, name)) throw new InputError(`There is no flag -${name}`)
    else if (typeof defaults[name] === 'boolean') flags[name] = readSwitch(name, given)
    else {
      const value = given ?? rest.shift()
      if (value === undefined) throw new InputError(`-${name} needs a value`)
      flags[name] = value
    }
  }
  return { flags: flags as Known, operands }
}
