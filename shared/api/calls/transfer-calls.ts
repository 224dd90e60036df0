import * as z from 'zod'
import { type Placement, placementSchema, type TakeView } from '../../model/take'
import type { Offer, Recheck, Removal, TransferDetails, TransferView } from '../../model/transfer'
import { QUEUE_MOVES } from '../../model/transfer'
import { patch, takes } from '../contract'
import { count, id } from './inputs'

/** The history, adding by hand, and transfers. */
export const transferCalls = {
  'history.page': takes({ filter: z.string().default(''), offset: count.default(0), limit: count.optional() })
    .gives<{
      total: number
      rows: TakeView[]
    }>()
    .forBrowsers(),
  /** Retry, or Download again. */
  'history.again': takes({ id }).gives<TakeView>().forBrowsers(),

  /** `source` is a magnet, a link or the path of a .torrent file. */
  'offers.open': takes({
    from: z.union([z.object({ articleId: id }), z.object({ source: z.string() })]),
  })
    .gives<Offer>()
    .forBrowsers(),
  'offers.get': takes({ id, skipFiles: z.array(count).default([]) })
    .gives<Offer>()
    .forBrowsers(),
  'offers.place': takes({ choices: patch<Placement>() }).gives<Placement>().forBrowsers(),
  'offers.accept': takes({ id, placement: placementSchema }).gives<TakeView>().forBrowsers(),
  'offers.close': takes({ id }).gives<void>().forBrowsers(),

  'transfers.list': takes({}).gives<TransferView[]>().forBrowsers(),
  'transfers.details': takes({ infoHash: id }).gives<TransferDetails>().forBrowsers(),
  'transfers.pause': takes({ infoHash: id }).gives<void>().forBrowsers(),
  /** With `anyway`, the transfer stops waiting for an absent folder, and uses the path as it is now. */
  'transfers.resume': takes({ infoHash: id, anyway: z.boolean().default(false) })
    .gives<void>()
    .forBrowsers(),
  /** `openEpisode` is the unfinished episode that a rule would now take again. */
  'transfers.remove': takes({ infoHash: id, deleteFiles: z.boolean() })
    .gives<Removal & { openEpisode?: { takeId: string; label: string } }>()
    .forBrowsers(),
  /** Resolves once the files are hashed. With `repair`, what differs is then fetched again and replaced. */
  'transfers.recheck': takes({ infoHash: id, repair: z.boolean().default(false) })
    .gives<Recheck>()
    .forBrowsers(),
  /** Resolves once the files are there. */
  'transfers.move': takes({ infoHash: id, folder: z.string().min(1) })
    .gives<void>()
    .forBrowsers(),
  /** Moves unfinished downloads in their clients' queues. They keep their order among themselves. */
  'transfers.queue': takes({ infoHashes: z.array(id), to: z.enum(QUEUE_MOVES) })
    .gives<void>()
    .forBrowsers(),
  /** Asks the transfer's trackers for peers now. */
  'transfers.announce': takes({ infoHash: id }).gives<void>().forBrowsers(),
  'transfers.setInOrder': takes({ infoHash: id, inOrder: z.boolean() }).gives<void>().forBrowsers(),
  /** Ticks and unticks files, by their places in `transfers.details`. */
  'transfers.chooseFiles': takes({
    infoHash: id,
    want: z.array(count).default([]),
    skip: z.array(count).default([]),
  })
    .gives<void>()
    .forBrowsers(),

  /** The folders in which a browser may save, or with a path, the folders inside that one. */
  'places.list': takes({ path: z.string().optional() }).gives<{ folders: string[] }>().forBrowsers(),
}
