import type { Command } from 'commander'
import { BUILT_IN, ENGINE_OFF } from '../../shared/settings'
import type { TransferView } from '../../shared/transfer'
import { formatPercent, formatSize, formatSpeed } from '../../shared/units'
import { findTransfer } from '../lookup'
import { table, warn } from '../output'
import { action, type Session } from '../session'
import { asAddress, asNumber, asPath, given } from '../values'
import { printTakes } from './records'

interface AddFlags {
  paused?: true
  category?: string
  saveTo?: string
  client?: string
  skip?: number[]
}

function listing(transfers: TransferView[]): string {
  const rows = transfers.map(({ infoHash, state, progress, size, downloadSpeed, name, message }) => [
    infoHash.slice(0, 8),
    state,
    formatPercent(progress),
    size === null ? '' : formatSize(size),
    downloadSpeed > 0 ? formatSpeed(downloadSpeed) : '',
    name,
    message,
  ])
  return table(['HASH', 'STATE', 'DONE', 'SIZE', 'SPEED', 'NAME', 'NOTE'], rows, 'No transfers')
}

async function add(
  session: Session,
  source: string,
  { paused, category, saveTo, client, skip }: AddFlags,
): Promise<void> {
  const { call } = session
  const offer = await call('offers.open', { from: { source: asAddress(source) } })
  try {
    const { engineEnabled, defaultClient } = await call('settings.get', {})
    if (!engineEnabled && (client ?? defaultClient ?? BUILT_IN) === BUILT_IN) warn(ENGINE_OFF)
    const savePath = saveTo && (client ?? BUILT_IN) === BUILT_IN ? asPath(saveTo) : saveTo
    const choices = given({ paused, category, savePath, client, skipFiles: skip?.map((number) => number - 1) })
    printTakes(session, [
      await call('offers.accept', { id: offer.id, placement: await call('offers.place', { choices }) }),
    ])
  } finally {
    await call('offers.close', { id: offer.id })
  }
}

async function show(session: Session, typed: string): Promise<void> {
  const transfer = await findTransfer(session, typed)
  const details = await session.call('transfers.details', { infoHash: transfer.infoHash })
  session.out.print({ ...transfer, details }, () => {
    const files = details.files.map((file, index) => [
      index + 1,
      file.wanted ? formatPercent(file.progress) : 'skipped',
      formatSize(file.size),
      file.path,
    ])
    return [
      listing([transfer]),
      table(['FILE', 'DONE', 'SIZE', 'PATH'], files, 'Its files are not known yet'),
      table(
        ['TRACKER', 'STATUS'],
        details.trackers.map(({ url, status }) => [url, status]),
        '',
      ),
      table(
        ['PEER', 'CLIENT'],
        details.peers.map(({ address, client }) => [address, client]),
        '',
      ),
    ]
      .filter(Boolean)
      .join('\n\n')
  })
}

function changing(name: 'transfers.pause' | 'transfers.resume'): (session: Session, typed: string) => Promise<void> {
  return async (session, typed) => {
    const { infoHash } = await findTransfer(session, typed)
    await session.call(name, { infoHash })
    session.out.print(await findTransfer(session, infoHash), (transfer) => listing([transfer]))
  }
}

async function remove(session: Session, typed: string, { deleteFiles = false }): Promise<void> {
  const transfer = await findTransfer(session, typed)
  if (deleteFiles) await session.out.confirm(`Delete the files of ${transfer.name}?`)
  const { note } = await session.call('transfers.remove', { infoHash: transfer.infoHash, deleteFiles })
  if (note) warn(note)
  session.out.print(
    transfer,
    ({ name }) => `Removed ${name}${deleteFiles && !note ? ' and the files that it made' : '; its files stay'}`,
  )
}

export function addTransferCommands(program: Command): void {
  const transfer = program
    .command('transfer')
    .description('add, watch and control transfers; HASH may be its first six characters')
  transfer
    .command('add <magnet|url|file>')
    .description('add a torrent')
    .option('--paused', 'do not start it')
    .option('--category <name>', 'the category, whose folder is then the save path')
    .option('--save-to <dir>', 'a folder of its own')
    .option('--client <name>', `send it to this client, or to "${BUILT_IN}"`)
    .option('--skip <numbers>', 'files not to fetch, counted from 1, such as 2,3', (text) =>
      text.split(',').map(asNumber),
    )
    .action(action(add))
  transfer
    .command('list')
    .description('list the transfers')
    .action(action(async ({ call, out }) => out.print(await call('transfers.list', {}), listing)))
  transfer.command('show <hash>').description('its files, trackers and peers').action(action(show))
  transfer
    .command('pause <hash>')
    .description('stop bytes both ways')
    .action(action(changing('transfers.pause')))
  transfer
    .command('resume <hash>')
    .description('carry on, or try again after an error')
    .action(action(changing('transfers.resume')))
  transfer
    .command('remove <hash>')
    .description('remove it and keep its data')
    .option('--delete-files', 'delete its files too')
    .action(action(remove))
}
