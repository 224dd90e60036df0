import { type Command, InvalidArgumentError } from 'commander'
import { openOrConnect, type Weir } from '../../core/app/weir'
import { type CollectConfig, readCollectConfig } from '../../core/compat/rss-reader/config'
import { adoptFeeds, stateFolderOf } from '../../core/compat/rss-reader/database'
import { type FullRound, runRound } from '../../core/compat/rss-reader/rounds'
import { Scheduler } from '../../core/platform/scheduler'
import { InputError, WeirError } from '../../shared/util/errors'
import { MINUTE, plural } from '../../shared/util/units'
import { EXIT, type Output, printable } from '../output'
import { openingOf, outputOf } from '../session'
import { standalone } from '../standalone'
import { asMinutes, asPath } from '../values'
import { stopSignal } from './serve'

const LEVELS = ['debug', 'info', 'warning', 'error', 'critical'] as const
type Level = (typeof LEVELS)[number]
type Say = (level: Level, message: string) => void
const SHOWN_FAILURES = 10
const MAX_INTERVAL_MINUTES = 7 * 24 * 60

interface Flags {
  config: string
  interval: number
  database: string
  output: string
  loglevel: Level
  once?: true
}

function asLevel(text: string): Level {
  const level = LEVELS.find((known) => known === text.toLowerCase())
  if (!level) throw new InvalidArgumentError(`It must be one of ${LEVELS.join(', ')}, in either case.`)
  return level
}

function asInterval(text: string): number {
  const minutes = asMinutes(text)
  if (minutes > 0 && minutes <= MAX_INTERVAL_MINUTES) return minutes
  throw new InvalidArgumentError(`It must be more than 0 and at most ${MAX_INTERVAL_MINUTES}.`)
}

function summaryOf({ collected, skipped, failed, failedFeeds, files, problem }: FullRound): string {
  const parts = [
    collected > 0 ? `Collected ${plural(collected, 'entry', 'entries')}` : 'Nothing was collected',
    skipped > 0 && `${skipped} matched no rule`,
    failed.length > 0 && `${failed.length} failed and will be tried again`,
    failedFeeds.length > 0 && `${plural(failedFeeds.length, 'feed')} could not be read`,
    problem,
  ]
  const reasons = [...failedFeeds, ...failed].slice(0, SHOWN_FAILURES).map(({ url, reason }) => `  ${url}: ${reason}`)
  return [parts.filter(Boolean).join('; '), ...reasons, ...files].join('\n')
}

function speaker(out: Output, least: Level): Say {
  return (level, message) => {
    if (LEVELS.indexOf(level) < LEVELS.indexOf(least)) return
    out.progress('')
    process.stderr.write(`${new Date().toISOString()} ${level} ${printable(message)}\n`)
  }
}

/** Runs a round at every interval until Weir is stopped or a round throws, and gives the last one. */
function repeatRounds(
  runOnce: () => Promise<FullRound>,
  intervalMs: number,
  closing: AbortSignal,
): Promise<FullRound | null> {
  return new Promise((resolve, reject) => {
    let last: Promise<FullRound> | null = null
    // By the monotonic clock, so that setting the time back does not put the next round off.
    let nextAt = 0
    const start = (): void => {
      const startedAt = performance.now()
      nextAt = Number.POSITIVE_INFINITY
      last = runOnce()
      last.then(() => {
        nextAt = startedAt + intervalMs
        scheduler.tick()
      }, reject)
    }
    const scheduler = new Scheduler((now) => [{ dueAt: now + nextAt - performance.now(), start }], closing)
    if (closing.aborted) return resolve(null)
    closing.addEventListener('abort', () => resolve(last))
    scheduler.start()
  })
}

async function rounds({ services }: Weir, { localFeeds }: CollectConfig, flags: Flags, out: Output): Promise<void> {
  async function runOnce(): Promise<FullRound> {
    out.progress('Reading the feeds…')
    const round = await runRound(services, localFeeds)
    if (!out.json) out.print(round, summaryOf)
    return round
  }
  const last = await (flags.once ? runOnce() : repeatRounds(runOnce, flags.interval * MINUTE, services.closing))
  if (flags.once && last && (last.problem || last.failed.length + last.failedFeeds.length > 0))
    process.exitCode = EXIT.failed
  // With --json only the last round is printed, so that there is one value.
  if (out.json && last) out.print(last, summaryOf)
}

async function collect(this: Command, flags: Flags): Promise<void> {
  const [out, workDir] = [outputOf(this), process.cwd()]
  const say = speaker(out, flags.loglevel)
  if (/(^|[\\/])\.{0,2}$/.test(flags.output)) throw new InputError('--output names a file, such as out/rss.jsonl')
  if (!flags.database) throw new InputError('--database needs a path')
  const config = await standalone(({ workers }) => readCollectConfig(asPath(flags.config), workDir, workers))
  for (const warning of config.warnings) say('warning', warning)

  const configDir = stateFolderOf(asPath(flags.database))
  const weir = await openOrConnect({ ...openingOf(this), configDir }, 'serve')
  if ('owner' in weir) {
    weir.close()
    throw new WeirError(`Another collector (process ${weir.owner.pid}) is already running on ${flags.database}`)
  }
  const { collector, feeds } = weir.services
  try {
    if (feeds.all.length === 0 && configDir.startsWith(`${asPath(flags.database)}.weir`))
      say(
        'warning',
        `${flags.database} is left as it is, and its read marks do not carry over. Weir’s state is in ${configDir}`,
      )
    weir.subscribe((event) => event.type === 'log' && say(event.entry.level, event.entry.message))
    collector.onProgress = ({ done, total, link }): void => {
      say(out.isInteractive ? 'debug' : 'info', `Reading ${link}, with ${done} of ${total} done`)
      out.progress(`${done} of ${total}: ${link}`)
    }
    stopSignal().addEventListener('abort', weir.interrupt)
    await adoptFeeds(feeds, config.feedUrls, { output: asPath(flags.output), workDir, rules: config.rules })
    await rounds(weir, config, flags, out)
  } finally {
    await weir.close()
  }
}

export function addCollectCommand(program: Command): void {
  program
    .command('collect')
    .description('collect the articles of feeds in JSONL files, as an rss_reader config describes')
    .option('-c, --config <file>', 'the feeds and the rules', 'rss.yml')
    .option('-i, --interval <minutes>', 'time between rounds', asInterval, 15)
    .option('-d, --database <path>', 'where it remembers what is collected', 'db/rss_reader.db')
    .option('-o, --output <file>', 'the Unix time is added to this name', 'rss.jsonl')
    .option('-l, --loglevel <level>', LEVELS.join(', '), asLevel, 'info')
    .option('--once', 'do one round, then exit')
    .action(collect)
}
