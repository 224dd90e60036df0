import { setTimeout as sleep } from 'node:timers/promises'
import type { Command } from 'commander'
import { openOrConnect, type Weir } from '../../core/app/weir'
import { ENGINE_OFF } from '../../shared/model/settings'
import type { TransferView } from '../../shared/model/transfer'
import { messageOf, WeirError } from '../../shared/util/errors'
import { formatPercent, formatSpeed, plural } from '../../shared/util/units'
import { EXIT, type Output, printable, warn } from '../output'
import { type ServerFlags, startServers, withServerFlags } from '../server-flags'
import { openingOf, outputOf } from '../session'

const POLL_MS = 100

/** Aborts on Ctrl+C, or when a service manager says stop. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => controller.abort())
  return controller.signal
}

function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve())))
}

async function untilDone({ call }: Weir, stop: AbortSignal): Promise<void> {
  await call('feeds.refresh', {})
  do {
    await sleep(POLL_MS)
    await call('rules.settled', {})
  } while (!stop.aborted && (await call('status.get', {})).unfinished > 0)
  await call('pages.settled', {})
  await call('library.settled', {})
  await call('notices.flush', { retry: true })
}

function cannotGoOn({ state, progress }: TransferView): boolean {
  return state === 'error' || (state === 'waiting' && progress < 1)
}

function narrate(weir: Weir, out: Output): void {
  weir.subscribe(async (event) => {
    if (event.type === 'log') {
      out.progress('')
      const stream = out.json ? process.stderr : process.stdout
      stream.write(`${event.entry.time} ${event.entry.level} ${printable(event.entry.message)}\n`)
    } else if (out.isInteractive && event.type === 'changed' && event.topics.includes('transfers')) {
      const active = (await weir.call('transfers.list', {})).filter(({ state }) => state === 'downloading')
      out.progress(
        active
          .map(
            ({ name, progress, downloadSpeed }) => `${formatPercent(progress)} ${formatSpeed(downloadSpeed)} ${name}`,
          )
          .join('  '),
      )
    }
  })
}

async function serve(this: Command, flags: ServerFlags & { untilDone?: true }): Promise<void> {
  const [opening, out, stop] = [openingOf(this), outputOf(this), stopSignal()]
  const weir = await openOrConnect(opening, 'serve')
  if ('owner' in weir) {
    weir.close()
    const what = weir.owner.kind === 'app' ? 'The Weir app' : 'Another "weir serve"'
    throw new WeirError(`${what} (process ${weir.owner.pid}) is already running on ${opening.configDir}`)
  }
  try {
    const failedBefore = (await weir.call('transfers.list', {})).filter(({ state }) => state === 'error').length
    narrate(weir, out)
    await startServers(weir, flags)
    weir.subscribe(
      ({ type }) => type === 'reopened' && startServers(weir, flags).catch((error) => warn(messageOf(error))),
    )
    if (!out.json) process.stdout.write(`Weir is running on ${opening.configDir}. Ctrl+C stops it.\n`)
    const { engineEnabled, defaultClient } = weir.services.settings.current
    if (!engineEnabled && defaultClient === null) warn(ENGINE_OFF)
    weir.start()
    await Promise.race([aborted(stop), ...(flags.untilDone ? [untilDone(weir, stop)] : [])])

    const transfers = await weir.call('transfers.list', {})
    const failed = transfers.filter(cannotGoOn).length
    if (flags.untilDone && failed > failedBefore) process.exitCode = EXIT.failed
    out.print(transfers, () =>
      failed > 0 ? `Stopped. ${plural(failed, 'transfer')} cannot go on: see "weir transfer list".` : 'Stopped.',
    )
  } finally {
    await weir.close()
  }
}

export function addServeCommand(program: Command): void {
  withServerFlags(program.command('serve'))
    .description('run without a window: the schedule, the rules and the transfers')
    .option('--until-done', 'refresh, then exit once nothing is left to download')
    .action(serve)
}
