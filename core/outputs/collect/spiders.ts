import { dirname, isAbsolute } from 'node:path'
import type { Collecting } from '../../../shared/model/collect'
import { compilePcre } from '../../../shared/regex/pcre'
import { InputError, messageOf, WeirError } from '../../../shared/util/errors'
import { expandHome } from '../../platform/paths'
import { type CompileNeeds, type CrawlNeeds, compileRule, crawlOf, type Visit } from './spider-rule'

/** Gives the lines for one link, or throws. */
export type Spider = (visit: Visit) => Promise<object[]>

interface Needs extends CompileNeeds, CrawlNeeds {}

function workDirOf({ workDir, output }: Collecting): string {
  return workDir || dirname(output)
}

/** Turns a feed's rules for collecting into spiders. */
export class Spiders {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** A feed's settings for collecting as they will be stored. Refuses whatever could not run. */
  async check(typed: Collecting): Promise<Collecting> {
    const collect = { ...typed, output: expandHome(typed.output) }
    if (!isAbsolute(collect.output) || /[\\/]$/.test(collect.output))
      throw new InputError('Collecting needs the whole path of a file, such as ~/articles/news.jsonl')
    if (collect.rules.length === 0) throw new InputError('Collecting needs at least one rule')
    for (const [index, rule] of collect.rules.entries()) {
      await compileRule(rule, `Collecting rule ${index + 1}, `, workDirOf(collect), this.#with).catch((error) => {
        throw new InputError(messageOf(error))
      })
    }
    return collect
  }

  /** For each link, the spider of the first rule that matches it. A rule that is broken fails its own links only. */
  async assign(collecting: Collecting, links: string[]): Promise<(Spider | undefined)[]> {
    const spiders: (Spider | undefined)[] = links.map(() => undefined)
    for (const [index, rule] of collecting.rules.entries()) {
      const open = [...links.keys()].filter((at) => !spiders[at])
      if (open.length === 0) break
      const place = `rules[${index}].`
      const patterns = [compilePcre(rule.urlPattern, 'u')]
      const [hits] = await this.#with.workers.run('testPatterns', {
        patterns,
        groups: open.map((at) => links[at] ?? ''),
      })
      if (!hits) throw new WeirError(`${place}url_pattern: it takes too long; make it more exact`)
      const matched = open.filter((_, at) => hits[at]?.length)
      if (matched.length === 0) continue
      const spider = await crawlOf(rule, place, workDirOf(collecting), this.#with).then(
        (crawl): Spider =>
          (visit) =>
            crawl(this.#with, visit),
        (error): Spider =>
          () =>
            Promise.reject(error),
      )
      for (const at of matched) spiders[at] = spider
    }
    return spiders
  }
}
