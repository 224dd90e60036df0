import type { Command } from 'commander'
import { BUILT_IN, ENGINE_OFF } from '../../shared/settings'
import { findTransfer } from '../lookup'
import { table, warn } from '../output'
import { action, type Session } from '../session'
import { asAddress, asFileIndexes, asPath, given } from '../values'
import { printTakes } from './records'
import { pause, remove, resume } from './transfer-changes'
import { files, move, recheck } from './transfer-files'
import { listFiles, listTransfers } from './transfer-tables'

interface AddFlags {
  paused?: true
  category?: string
  saveTo?: string
  client?: string
  skip?: number[]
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
    const choices = given({ paused, category, savePath, client, skipFiles: skip })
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
    return [
      listTransfers([transfer]),
      listFiles(details.files),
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
    .option('--skip <numbers>', 'files not to fetch, counted from 1, such as 2,3', asFileIndexes)
    .action(action(add))
  transfer
    .command('list')
    .description('list the transfers')
    .action(action(async ({ call, out }) => out.print(await call('transfers.list', {}), listTransfers)))
  transfer.command('show <hash>').description('its files, trackers and peers').action(action(show))
  transfer.command('pause <hash...>').description('stop bytes both ways').action(action(pause))
  transfer
    .command('resume <hash...>')
    .description('carry on, or try again after an error')
    .option('--anyway', 'if its folder is away, use the folder as it is now')
    .action(action(resume))
  transfer
    .command('remove <hash...>')
    .description('remove it and keep its data')
    .option('--delete-files', 'delete its files too')
    .action(action(remove))
  transfer
    .command('recheck <hash>')
    .description('hash its files and say what differs')
    .option('--repair', 'fetch what differs again, and replace the changed files')
    .action(action(recheck))
  transfer.command('move <hash> <dir>').description('move its files to another folder').action(action(move))
  transfer
    .command('files <hash>')
    .description('list its files, or tick and untick them')
    .option('--want <numbers>', 'files to fetch, counted from 1, such as 2,3', asFileIndexes)
    .option('--skip <numbers>', 'files not to fetch', asFileIndexes)
    .action(action(files))
}
