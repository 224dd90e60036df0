import { isAbsolute, join, posix, win32 } from 'node:path'
import * as z from 'zod'
import type { Settings } from '../../../shared/model/settings'
import { expandHome } from '../../platform/paths'
import { type Params, shareLimitsSchema } from './rule-file'

export const categoriesSchema = z.record(z.string(), shareLimitsSchema.extend({ save_path: z.string().nullish() }))
type Categories = z.infer<typeof categoriesSchema>

export interface Habits {
  /** Blank where it is not known. */
  defaultFolder: string
  /** Weir's download folder, once the import is done. */
  downloadDir: string
  isAutomatic: boolean
  usesCategoryPaths: boolean
}

/** A full path of another system, such as D:\Shows on Linux. */
function isForeign(path: string): boolean {
  return !isAbsolute(path) && win32.isAbsolute(path)
}

function under(parent: string, path: string): string {
  return isAbsolute(expandHome(path)) || !parent ? path : join(parent, path)
}

/** Where qBittorrent saved things. */
export class Folders {
  readonly categories: Map<string, Categories[string]>
  readonly #habits: Habits

  constructor(categories: Categories, habits: Habits) {
    this.categories = new Map(Object.entries(categories).filter(([name]) => name.trim()))
    this.#habits = habits
  }

  asSettings(notes: string[]): Settings['categories'] {
    return Array.from(this.categories, ([name, { save_path }]) => {
      if (isForeign(save_path ?? '')) notes.push(`Category ${name}: ${save_path} is not a folder on this system`)
      return { name: name.trim(), folder: this.#ofCategory(name) }
    })
  }

  /** The rule's Save to. Blank leaves it to the category, which in Weir always gives the folder. */
  saveTo({ category, save_path, use_auto_tmm }: Params, note: (remark: string) => void): string {
    const { defaultFolder, downloadDir, isAutomatic, usesCategoryPaths } = this.#habits
    const isManaged = use_auto_tmm ?? (isAutomatic && !save_path)
    const followsCategory = category !== '' && (isManaged || usesCategoryPaths)
    if (!isManaged && isForeign(save_path)) note(`${save_path} is not a folder on this system, and is left out`)
    else if (!isManaged && save_path)
      return under(followsCategory ? this.#ofCategory(category) : defaultFolder, save_path)
    if (followsCategory || !category) return ''
    if (!this.categories.has(category)) {
      note(`it saves in the folder of the category ${category}, if you give that one`)
      return ''
    }
    const folder = defaultFolder || downloadDir
    note(`it saves in ${folder}, since qBittorrent did not use its category’s folder. Clear Save to if Weir should`)
    return folder
  }

  #ofCategory(name: string): string {
    const path = this.categories.get(name)?.save_path
    if (path && !isForeign(path)) return under(this.#habits.defaultFolder, path)
    const parent = name.slice(0, Math.max(name.lastIndexOf('/'), 0))
    const leaf = posix
      .basename(name)
      .replace(/[\\:?"*<>|]+|^\.+$/g, ' ')
      .trim()
    return join(parent ? this.#ofCategory(parent) : this.#habits.defaultFolder, leaf)
  }
}
