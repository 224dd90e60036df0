import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { feedPipesSchema, type PipeFilter, readFilter } from '../../../shared/model/pipe-filter'
import { addressKey, madeAddress, readAddress } from '../../articles/address'
import { digest } from '../../platform/ids'
import { readTextFile } from '../../platform/storage/read-input'
import { traitsOf } from '../../sources/traits'
import type { Bundle, Destination, ImportedFeed } from '../bundle'
import { VENUS_KEYS, VenusFilters, wordsOf } from './filters'
import { Ini } from './ini'

const CARRIED_OVER = ['name', 'filters', 'filter', 'exclude', 'filter_directories', 'template_files', 'output_dir']
const READING_LIST = /opml|foaf|csv|config/

/** One published feed for each template that has filters, or a plain one if none has. */
function publishedFeeds(
  path: string,
  name: string,
  outputs: [string, PipeFilter[]][],
  feeds: ImportedFeed[],
): ImportedFeed[] {
  const filtered = outputs.filter(([, output]) => output.length > 0)
  return (filtered.length > 0 ? filtered : outputs.slice(0, 1)).map(([template, output]) => ({
    url: madeAddress(digest(`${resolve(path)}\n${template}`)),
    name: filtered.length > 1 ? `${name} (${template})` : name,
    mergedFrom: feeds.map(({ url }) => url),
    pipes: feedPipesSchema.parse({ output }),
  }))
}

export async function importVenus(path: string, here: Destination): Promise<Bundle> {
  const ini = new Ini(path, await readTextFile(path))
  const main = ini.sections.find((name) => name.toLowerCase() === 'planet')
  if (!main) throw ini.fault(1, 'there is no [Planet] section')
  const planet = ini.optionsOf(main)
  const filters = new VenusFilters(ini, planet, path)
  const { notes } = filters
  const forAll = filters.listedIn(main)
  const named = ini.sections.flatMap((name) =>
    wordsOf(ini.optionsOf(name).filters).map((one) => readFilter(one).program),
  )
  // A theme brings templates that template_files does not list.
  const themed = ini.sections.filter(
    (name) => /^[^:]*\.\w+\.(tmpl|xslt|genshi|dj)$/.test(name) && !named.includes(name),
  )
  const templates = [...new Set([...wordsOf(planet.template_files), ...themed])]

  const feeds = ini.sections.flatMap((section): ImportedFeed[] => {
    if (section === main || templates.includes(section) || named.includes(section)) return []
    const { filters: _, filter: __, exclude: ___, name, ...options } = ini.optionsOf(section)
    const leaveOut = (cause: string): [] => {
      notes.add(`${ini.placeOf(ini.lineOf(section))}: [${section}] ${cause}`)
      return []
    }
    if (READING_LIST.test(options.content_type ?? ''))
      return leaveOut('is a reading list, which Weir does not follow. If it is OPML, save it and import that')
    const isAddress = /^(https?|feed|file):/i.test(section)
    if (!isAddress && /\.(py|plugin|sed|xslt|tmpl)$/.test(section))
      return leaveOut('is for a filter or template that nothing uses')
    const url = isAddress ? URL.canParse(section) && section : filters.placesOf(section).find(existsSync)
    if (!url) return leaveOut('is neither an address nor a file, and is left out')
    const ignored = Object.keys(options).filter((key) => VENUS_KEYS.includes(key))
    if (ignored.length > 0) notes.add(`${name || section}: no counterpart for ${ignored.join(', ')}`)
    const own = [...filters.shorthandOf(section, main), ...filters.listedIn(section)]
    return [{ url: readAddress(url), name, pipes: { filters: own, output: [], options } }]
  })

  const planetFeeds = new Set(feeds.map(({ url }) => addressKey(url)))
  const hasOthers = here.feeds.all.some((feed) => !traitsOf(feed).isDerived && !planetFeeds.has(addressKey(feed.url)))
  const { pipeFilters } = here.settings.current
  const missing = forAll.filter((filter) => !pipeFilters.some((other) => isDeepStrictEqual(filter, other)))
  if (hasOthers && missing.length > 0) {
    for (const { pipes } of feeds) pipes?.filters.unshift(...missing)
    notes.add('The filters of [Planet] are given to each of its feeds, so that your other feeds are left alone')
  }

  const outputs = templates.map((name): [string, PipeFilter[]] => [name, filters.listedIn(name, { mayTee: true })])
  const ignored = Object.keys(planet).filter((key) => VENUS_KEYS.includes(key) && !CARRIED_OVER.includes(key))
  if (ignored.length > 0) notes.add(`[${main}]: no counterpart for ${ignored.join(', ')}`)
  if (templates.length > 0)
    notes.add(
      `Templates are not rendered (${templates.join(', ')}). Weir publishes one RSS feed of all the feeds, and a template’s filters are given that`,
    )
  return {
    feeds: [...feeds, ...(feeds.length > 0 ? publishedFeeds(path, planet.name || 'Planet', outputs, feeds) : [])],
    settings: hasOthers ? {} : { pipeFilters: [...pipeFilters, ...missing] },
    notes: [...ini.warnings, ...notes],
    programs: [...filters.programs],
  }
}
