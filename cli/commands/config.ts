import type { Command } from 'commander'
import { parseJson } from '../../core/platform/storage/json'
import { machineSchema, portableSchema, type Settings, scaleOf } from '../../shared/model/settings'
import { InputError, WeirError } from '../../shared/util/errors'
import { readNumber, readSize, writeSize } from '../../shared/util/numbers'
import { table } from '../output'
import { action, type Session } from '../session'
import { asPath, orOffWord } from '../values'

type Key = keyof Settings
type Category = Settings['categories'][number]

const SCHEMAS = { ...portableSchema.shape, ...machineSchema.shape }
const PATH_KEYS: Key[] = ['downloadDir', 'syncFolder', 'libraryDir', 'filmLibraryDir', 'webCertificate', 'webKey']
const WORDS: Record<string, boolean | null> = {
  true: true,
  on: true,
  yes: true,
  1: true,
  false: false,
  off: false,
  no: false,
  0: false,
  none: null,
  null: null,
}

function keyOf(typed: string): Key {
  const key = (Object.keys(SCHEMAS) as Key[]).find((name) => name.toLowerCase() === typed.toLowerCase())
  if (!key) throw new InputError(`There is no setting named ${typed}. "weir config get" lists them.`)
  return key
}

/** True if the setting's schema accepts a number, or refuses it only for being too small. */
function isNumeric(key: Key): boolean {
  return SCHEMAS[key].safeParse(1).error?.issues.every(({ code }) => code === 'too_small') ?? true
}

/** Reads the text as a value that the setting accepts. If none is, gives the one with the clearest refusal. */
function readValue(key: Key, text: string): unknown {
  if (PATH_KEYS.includes(key)) return asPath(text)
  if (key === 'minFreeSpace') return orOffWord(readSize)(text)
  if (isNumeric(key) && WORDS[text.toLowerCase()] !== null) return readNumber(text, scaleOf(key))
  const json = parseJson(text)
  const readings = [WORDS[text.toLowerCase()], json, text].filter((reading) => reading !== undefined)
  const accepted = readings.filter((reading) => SCHEMAS[key].safeParse(reading).success)
  return accepted.length > 0 ? accepted[0] : (json ?? text)
}

function readable(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}

async function get({ call, out }: Session, typed?: string): Promise<void> {
  const settings = await call('settings.get', {})
  if (typed !== undefined) return out.print(settings[keyOf(typed)], readable)
  const { layout: _layout, window: _window, ...shown } = settings
  out.print(shown, () =>
    table(
      ['KEY', 'VALUE'],
      Object.entries(shown).map(([key, value]) => [key, readable(value)]),
      '',
    ),
  )
}

async function set({ call, out }: Session, typed: string, text: string): Promise<void> {
  const key = keyOf(typed)
  const settings = await call('settings.set', { changes: { [key]: readValue(key, text) } })
  out.print(
    settings[key],
    (value) => `${key} is ${key === 'minFreeSpace' ? writeSize(Number(value)) : readable(value)}`,
  )
}

function categoryAction(
  rewrite?: (categories: Category[], name: string, folder?: string) => Category[],
): ReturnType<typeof action> {
  return action(async ({ call, out }, name, folder) => {
    let { categories } = await call('settings.get', {})
    if (rewrite) {
      categories = rewrite(categories, String(name), typeof folder === 'string' ? asPath(folder) : undefined)
      await call('settings.set', { changes: { categories } })
    }
    out.print(categories, () =>
      table(
        ['NAME', 'FOLDER'],
        categories.map(({ name, folder }) => [name, folder]),
        'No categories',
      ),
    )
  })
}

function mustHave(categories: Category[], name: string, expected: boolean): Category[] {
  if (categories.some((category) => category.name === name) === expected) return categories
  throw new WeirError(expected ? `There is no category “${name}”` : `There is already a category “${name}”`)
}

export function addConfigCommands(program: Command): void {
  const config = program.command('config').description('read and change the settings')
  config.command('get [key]').description('print one setting, or all').action(action(get))
  config.command('set <key> <value>').description('change a setting').action(action(set))

  const category = program.command('category').description('categories and their folders')
  category.command('list').description('list the categories').action(categoryAction())
  category
    .command('add <name> [folder]')
    .description('add a category')
    .action(categoryAction((all, name, folder = '') => [...mustHave(all, name, false), { name, folder }]))
  category
    .command('edit <name> <folder>')
    .description('change its folder')
    .action(
      categoryAction((all, name, folder = '') =>
        mustHave(all, name, true).map((one) => (one.name === name ? { name, folder } : one)),
      ),
    )
  category
    .command('remove <name>')
    .description('remove a category')
    .action(categoryAction((all, name) => mustHave(all, name, true).filter((one) => one.name !== name)))
}
