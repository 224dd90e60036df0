import { Argument, type Command, Option } from 'commander'
import { BUILT_IN, ENGINE_OFF } from '../../shared/model/settings'
import { QUEUE_MOVES } from '../../shared/model/transfer'
import {
  byQueuePosition,
  filterTransfers,
  STATE_FILTER_IDS,
  type TransferFilter,
} from '../../shared/rules/transfer-filter'
import { findTransfer } from '../lookup'
import { table, warn } from '../output'
import { action, type Session } from '../session'
import { asAddress, asFileIndexes, asPath, given } from '../values'
import { printTakes } from './records'
import { announce, order, pause, queue, remove, resume } from './transfer-changes'
import { files, move, recheck } from './transfer-files'
import { listFiles, listTransfers } from './transfer-tables'

interface AddFlags {
  paused?: true
  category?: string
  saveTo?: string
  client?: string
  skip?: number[]
  inOrder?: true
}

async function add(
  session: Session,
  source: string,
  { paused, category, saveTo, client, skip, inOrder }: AddFlags,
): Promise<void> {
  const { call } = session
  const offer = await call('offers.open', { from: { source: asAddress(source) } })
  try {
    const { engineEnabled, defaultClient } = await call('settings.get', {})
    if (!engineEnabled && (client ?? defaultClient ?? BUILT_IN) === BUILT_IN) warn(ENGINE_OFF)
    const savePath = saveTo && (client ?? BUILT_IN) === BUILT_IN ? asPath(saveTo) : saveTo
    const choices = given({ paused, category, savePath, client, skipFiles: skip, inOrder })
    printTakes(session, [
      await call('offers.accept', { id: offer.id, placement: await call('offers.place', { choices }) }),
    ])
  } finally {
    await call('offers.close', { id: offer.id })
  }
}

type ListFlags = Omit<TransferFilter, 'words'> & { filter?: string; byQueue?: true }

async function list({ call, out }: Session, { filter, byQueue, ...others }: ListFlags): Promise<void> {
  const all = await call('transfers.list', {})
  const found = filterTransfers(all, { ...others, words: filter }, Date.now())
  out.print(byQueue ? found.sort(byQueuePosition) : found, () =>
    found.length === 0 && all.length > 0 ? 'No transfer matches' : listTransfers(found),
  )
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
    .option('--in-order', 'fetch its pieces first to last instead of rarest first')
    .action(action(add))
  transfer
    .command('list')
    .description('list the transfers')
    .option('--filter <words>', 'only those with these words, or whose hash starts so')
    .addOption(new Option('--state <state>', 'only those in this state').choices(STATE_FILTER_IDS))
    .option('--category <name>', 'only this category; "" for none')
    .option('--rule <name>', 'only what this rule added; "" for what you added')
    .option('--by-queue', 'in the order of the queue instead of oldest first')
    .action(action(list))
  transfer.command('show <hash>').description('its files, trackers and peers').action(action(show))
  transfer.command('pause <hash...>').description('stop bytes both ways').action(action(pause))
  transfer
    .command('resume <hash...>')
    .description('carry on, or try again after an error')
    .option('--anyway', 'start it although space is short, or use a folder that is away as it is now')
    .action(action(resume))
  transfer
    .command('remove <hash...>')
    .description('remove it and keep its data')
    .option('--try-another', 'take another release of an unfinished episode now')
    .option('--skip-episode', 'never take an unfinished episode again')
    .option('--delete-files', 'delete its files too')
    .action(action(remove))
  transfer
    .command('recheck <hash>')
    .description('hash its files and say what differs')
    .option('--repair', 'fetch what differs again, and replace the changed files')
    .action(action(recheck))
  transfer
    .command('queue <hash>')
    .description('move a download in the queue')
    .addArgument(new Argument('<to>', 'where to').choices(QUEUE_MOVES))
    .action(action(queue))
  transfer
    .command('order <hash>')
    .description('choose the order in which its pieces are fetched')
    .addArgument(new Argument('<order>', 'the order').choices(['in-order', 'rarest-first']))
    .action(action(order))
  transfer.command('announce <hash...>').description('ask its trackers for peers now').action(action(announce))
  transfer.command('move <hash> <dir>').description('move its files to another folder').action(action(move))
  transfer
    .command('files <hash>')
    .description('list its files, or tick and untick them')
    .option('--want <numbers>', 'files to fetch, counted from 1, such as 2,3', asFileIndexes)
    .option('--skip <numbers>', 'files not to fetch', asFileIndexes)
    .action(action(files))
}
