import { existsSync, readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { whyUnknown } from '../../../shared/model/filter-words'
import { isBuiltInFilter, type PipeFilter, readFilter } from '../../../shared/model/pipe-filter'
import { compilePcre } from '../../../shared/regex/pcre'
import { messageOf } from '../../../shared/util/errors'
import { expandHome } from '../../platform/paths'
import type { Ini } from './ini'

export const wordsOf = (text = ''): string[] => text.split(/\s+/).filter(Boolean)

/** Venus's own settings. Any other in [Planet] is a parameter for every filter. */
export const VENUS_KEYS = wordsOf(`name link filters filter exclude filter_directories template_files output_dir
  activity_threshold bill_of_materials cache_directory cache_blacklist_directory cache_keep_entries content_type
  date_format days_per_page django_autoescape encoding feed feed_timeout feedtype future_dates generator generator_uri
  http_cache_directory ignore_in_feed items_per_page log_format log_level name_type new_date_format new_feed_items
  output_theme owner_email owner_name pubsubhubbub_feeds pubsubhubbub_hub spider_threads summary_type
  template_directories title_type xml_lang`)

const PYTHON_2 = /^[ \t]*print [^(]|^import .*\blibxml2\b|^(import|from) planet\b/m

/** Turns the filters that a config names into Weir's, and notes what they would run. */
export class VenusFilters {
  readonly programs = new Set<string>()
  readonly notes = new Set<string>()
  readonly #ini: Ini
  readonly #planet: Record<string, string>
  readonly #home: string

  constructor(ini: Ini, planet: Record<string, string>, path: string) {
    this.#ini = ini
    this.#planet = planet
    this.#home = dirname(resolve(path))
  }

  /** Venus starts from its working folder, which is usually the config's or the one above. */
  placesOf(name: string): string[] {
    return [this.#home, dirname(this.#home)].map((folder) => resolve(folder, expandHome(name)))
  }

  listedIn(section: string, { mayTee = false } = {}): PipeFilter[] {
    const line = this.#ini.lineOf(section, 'filters')
    const shared = Object.entries(this.#planet).filter(([key]) => !VENUS_KEYS.includes(key))
    return wordsOf(this.#ini.optionsOf(section).filters).map((written) => {
      const { program, parameters: inline, tee } = readFilter(written)
      if (!program || written.endsWith('>'))
        throw this.#ini.fault(line, `“${written}” is no filter. A tee is written filter>file, without spaces`)
      if (tee && !mayTee)
        throw this.#ini.fault(line, `only a template’s filter can write to a file, as “${written}” does`)
      const parameters = { ...Object.fromEntries(shared), ...this.#ini.optionsOf(program), ...inline }
      if (program === 'regexp_sifter.py')
        for (const key of ['require', 'exclude'])
          this.#checkExpressions(parameters[key], key in inline ? line : this.#ini.lineOf(program, key))
      const unknown = whyUnknown(program, Object.keys({ ...this.#ini.optionsOf(program), ...inline }))
      if (unknown && isBuiltInFilter(this.#locate(program, line)))
        this.notes.add(`${this.#ini.placeOf(line)}: ${unknown}`)
      if (program === 'coral_cdn_filter.py' && !parameters.rewrite)
        this.notes.add('The Coral network has closed. Give coral_cdn_filter.py a rewrite parameter, or remove it')
      const file = tee && resolve(this.#home, expandHome(this.#planet.output_dir || 'output'), tee)
      if (file) this.notes.add(`${program} will write ${file}`)
      return { program: this.#locate(program, line), parameters, tee: file }
    })
  }

  /** The keys `filter` and `exclude`, where a feed's replaces the planet's. */
  shorthandOf(section: string, planetSection: string): PipeFilter[] {
    const own = this.#ini.optionsOf(section)
    return Object.entries({ filter: 'require', exclude: 'exclude' }).flatMap(([key, parameter]) => {
      const expressions = own[key] ?? this.#planet[key]
      this.#checkExpressions(expressions, this.#ini.lineOf(key in own ? section : planetSection, key))
      return expressions ? { program: 'regexp_sifter.py', parameters: { [parameter]: expressions }, tee: '' } : []
    })
  }

  #checkExpressions(expressions: string | undefined, line: number): void {
    for (const expression of expressions?.split('\n') ?? []) {
      try {
        compilePcre(expression)
      } catch (error) {
        throw this.#ini.fault(line, `“${expression}” does not read: ${messageOf(error)}`)
      }
    }
  }

  /** Always a built-in or a full path, so that a config cannot reach a command by its bare name. */
  #locate(program: string, line: number): string {
    const folders = [...wordsOf(this.#planet.filter_directories), 'filters', '.']
    const candidates = folders.flatMap((folder) => this.placesOf(folder)).map((folder) => resolve(folder, program))
    const found = candidates.find(existsSync)
    const isOld = found && /\.(py|plugin)$/.test(found) && PYTHON_2.test(readFileSync(found, 'utf8'))
    if (isBuiltInFilter(program) && (!found || isOld)) {
      if (found) this.notes.add(`${found} is written for Python 2, so Weir’s own ${program} is used`)
      return program
    }
    const file = found ?? candidates[0] ?? program
    if (isOld)
      this.notes.add(`${file} looks written for Python 2. Weir runs Python 3, and entries wait while a filter fails`)
    if (!found)
      this.notes.add(
        `${this.#ini.placeOf(line)}: there is no ${file}. Entries wait until there is, or the filter is removed`,
      )
    this.programs.add(file)
    return file
  }
}
