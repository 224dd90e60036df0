import { appendFileSync } from 'node:fs'
import type { Command } from 'commander'
import { readGofeedConfig, type Target, titleOf } from '../../core/compat/gofeed/config'
import { writePageFile } from '../../core/outputs/publish/page-file'
import { anonymousSite } from '../../core/platform/fetch/credentials'
import { type Page, PageCache, type PageRequest } from '../../core/platform/fetch/page-cache'
import { diskCause } from '../../core/platform/storage/disk-errors'
import { decodeText } from '../../core/platform/storage/read-input'
import type { WorkerPool } from '../../core/platform/workers/worker-pool'
import { tighten, withoutScripts } from '../../core/sources/page/pattern'
import { version } from '../../package.json'
import { InputError, messageOf, WeirError } from '../../shared/util/errors'
import { maskSecrets } from '../../shared/util/secrets'
import { plural } from '../../shared/util/units'
import { readGoFlags } from '../go-flags'
import { EXIT, printable, warn } from '../output'
import { outputOf } from '../session'
import { standalone } from '../standalone'
import { asPath } from '../values'

const DEFAULTS = { a: false, c: '0', v: false, d: false, l: '', k: false, z: '9', version: false }
const HELP = `
Flags, as gofeed takes them:
  -a        use a cached page, however stale, when the site is down
  -c N      accepted; targets always run side by side
  -v        say what is fetched
  -d        also print each page as the patterns see it
  -l FILE   append the messages to a file too
  -k        keep entries that have no description
  -z LEVEL  the cache's compression, 0 to 9 (default: 9)
  -version  print the version`

interface ScrapeContext {
  flags: typeof DEFAULTS
  workers: WorkerPool
  pages: PageCache
  log(message: string): void
}

interface Outcome {
  path: string
  /** How many items were written. Null if the file was left as it was. */
  items: number | null
  error: string | null
}

function loggerTo(path: string): ScrapeContext['log'] {
  const append = (text: string): void => {
    try {
      if (path) appendFileSync(path, text)
    } catch (error) {
      throw new WeirError(`Cannot write the log ${path}: ${diskCause(error)}`)
    }
  }
  append('')
  return (message) => {
    warn(maskSecrets(message))
    append(`${new Date().toISOString()} ${printable(maskSecrets(message))}\n`)
  }
}

async function runTarget(target: Target, { flags, workers, pages, log }: ScrapeContext): Promise<Outcome> {
  const { path, description } = target
  const source = { ...target.source, keepEmpty: flags.k, mayStandIn: flags.a }
  const site = anonymousSite(source.listings[0]?.url ?? '')
  const getPage = async (request: PageRequest): Promise<Page> => {
    if (flags.v || flags.d) log(`Reading ${request.url}`)
    const page = await pages.get(request)
    if (flags.d) log(`${request.url} is:\n${tighten(withoutScripts(decodeText(page.bytes, page.contentType)))}`)
    return page
  }
  const scraping = { source, site, workers, getPage, onNote: (note: string) => log(`${path}: ${note}`) }
  const { items, problems } = await writePageFile(scraping, {
    path,
    format: 'rss',
    title: titleOf(target),
    description,
  })
  if (flags.v || flags.d || flags.l) log(`Saved ${path}, with ${plural(items.length, 'item')}`)
  return { path, items: items.length, error: problems.join('; ') || null }
}

async function run(this: Command, words: string[]): Promise<void> {
  const { flags, operands } = readGoFlags(words, DEFAULTS)
  const out = outputOf(this)
  if (flags.version) return out.print({ version }, () => version)
  if (!/^\d$/.test(flags.z)) throw new InputError(`-z takes a level from 0 to 9, not “${flags.z}”`)
  if (!/^\d+$/.test(flags.c)) throw new InputError(`-c takes a number, not “${flags.c}”`)
  const [config] = operands
  if (!config || operands.length > 1) throw new InputError('Name one config: weir scrape [flags] CONFIG.json')
  const log = loggerTo(asPath(flags.l))

  const outcomes = await standalone(async ({ fetcher, workers }) => {
    const { cacheDir, lifetimeMs, targets, warnings } = await readGofeedConfig(asPath(config), workers)
    for (const warning of warnings) log(warning)
    const pages = new PageCache(fetcher, { dir: cacheDir, lifetimeMs, compression: Number(flags.z) })
    const failed = ({ path }: Target, error: unknown): Outcome => ({
      path,
      items: null,
      error: maskSecrets(messageOf(error)),
    })
    return Promise.all(
      targets.map((target) =>
        runTarget(target, { flags, workers, pages, log }).catch((error) => failed(target, error)),
      ),
    )
  })
  for (const { path, items, error } of outcomes.filter(({ error }) => error)) {
    log(`${path}${items === null ? ' is left as it was' : ' lacks a part'}: ${error}`)
    process.exitCode = EXIT.failed
  }
  if (out.json) out.print(outcomes, String)
}

export function addScrapeCommand(program: Command): void {
  program
    .command('scrape')
    .description('write the RSS files that a gofeed config describes')
    .usage('[flags] <config.json>')
    .argument('[words...]')
    .allowUnknownOption()
    .addHelpText('after', HELP)
    .action(run)
}
