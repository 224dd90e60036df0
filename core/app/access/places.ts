import { readdir, stat } from 'node:fs/promises'
import { isAbsolute, join, parse, resolve, sep } from 'node:path'
import { InputError } from '../../../shared/util/errors'
import { expandHome } from '../../platform/paths'
import { leadsInto, liesIn, realPathOf } from '../../platform/real-paths'
import type { Services } from '../parts'

const MAX_PATH_LENGTH = 4096
const PLACEHOLDER = /\{(?:show|season|feed|rule)\}/

async function filter<Value>(values: Value[], test: (value: Value) => Promise<boolean>): Promise<Value[]> {
  const passes = await Promise.all(values.map(test))
  return values.filter((_, at) => passes[at])
}

export function outside(folder: string): InputError {
  return new InputError(
    `A browser cannot use the folder ${folder}. Choose one inside the download, category or library folders, or those of Settings → Web`,
  )
}

/** The folders in which a browser may save. */
export class Places {
  readonly #with: Pick<Services, 'settings' | 'storage'>

  constructor(needs: Pick<Services, 'settings' | 'storage'>) {
    this.#with = needs
  }

  roots(): Promise<string[]> {
    const { downloadDir, categories, libraryDir, filmLibraryDir, webFolders } = this.#with.settings.current
    const named = [downloadDir, ...categories.map(({ folder }) => folder), libraryDir, filmLibraryDir, ...webFolders]
    const roots = new Set(named.map((folder) => resolve(downloadDir, expandHome(folder))))
    return filter([...roots], async (root) => !(await leadsInto(root, this.#with.storage.configDir)))
  }

  async inside(typed: string): Promise<string[]> {
    const folder = await this.check(typed)
    const allows = await this.#test()
    const names = await readdir(folder).catch(() => [])
    const paths = names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => join(folder, name))
    return filter(paths, async (path) => Boolean((await stat(path).catch(() => null))?.isDirectory()) && allows(path))
  }

  /** Gives the folder in full, or throws. A relative one starts at the download folder. */
  async check(typed: string): Promise<string> {
    const folder = this.#inFull(typed)
    if (!(await (await this.#test())(folder))) throw outside(typed)
    return folder
  }

  /** A placeholder may become any name, so each name that is there, and may be a link, must be allowed too. */
  async checkTemplate(typed: string): Promise<void> {
    const [template, allows] = [this.#inFull(typed), await this.#test()]
    const { root } = parse(template)
    let paths = [root]
    for (const part of template.slice(root.length).split(sep)) {
      const [start = '', ...rest] = part.toLowerCase().split(PLACEHOLDER)
      if (rest.length > 0 && (await filter(paths, allows)).length < paths.length) throw outside(typed)
      const fits = (name: string): boolean => name.toLowerCase().startsWith(start)
      const next = paths.map(async (path) => {
        const found = rest.length > 0 ? await readdir(path, { withFileTypes: true }).catch(() => []) : []
        const names = found.flatMap((entry) => (!entry.isFile() && fits(entry.name) ? entry.name : []))
        return [part, ...names].map((name) => join(path, name))
      })
      paths = (await Promise.all(next)).flat()
    }
    if ((await filter(paths, allows)).length < paths.length) throw outside(typed)
  }

  /** A library's folders are named after shows, so it must not hold the config folder either. */
  async checkLibrary(typed: string): Promise<void> {
    if (!isAbsolute(expandHome(typed)) || (await leadsInto(this.#with.storage.configDir, await this.check(typed))))
      throw outside(typed)
  }

  /** `..` is refused, since after a link it leads elsewhere than it reads. */
  #inFull(typed: string): string {
    if (typed.length > MAX_PATH_LENGTH || typed.includes('\0') || typed.split(/[\\/]/).includes('..'))
      throw outside(typed.slice(0, MAX_PATH_LENGTH))
    return resolve(this.#with.settings.current.downloadDir, expandHome(typed))
  }

  async #test(): Promise<(path: string) => Promise<boolean>> {
    const roots = await Promise.all((await this.roots()).map(realPathOf))
    return async (path) => {
      const real = await realPathOf(path)
      if (real === null || !roots.some((root) => root !== null && liesIn(real, root))) return false
      return !(await leadsInto(real, this.#with.storage.configDir))
    }
  }
}
