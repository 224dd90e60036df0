import { WeirError } from '../../../shared/util/errors'
import type { Transfer } from '../transfers/transfer-store'
import { type PieceMap, type RemoteApi, type RemoteFile, type RemoteStatus, stillThere } from './remote-api'
import { findVisible } from './visible-files'
import { caughtUp, noLonger } from './waiting'

type Faults = Transfer['clientFaults']

function piecesOf({ spans }: PieceMap, index: number): number[] {
  const [first, last] = spans[index] ?? [0, -1]
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset)
}

/**
 * The files to blame for lost pieces. A client counts a piece against every file that has bytes in it, so a shared
 * piece is blamed on its files only if none of them is absent or has lost a piece of its own.
 */
export function blame(map: PieceMap, lost: ReadonlySet<number>, absent: ReadonlySet<number>): number[] {
  const owners = new Map(Array.from(lost, (piece): [number, number[]] => [piece, []]))
  for (const index of map.spans.keys()) for (const piece of piecesOf(map, index)) owners.get(piece)?.push(index)
  const groups = [...owners.values()]
  const certain = new Set(groups.flatMap((files) => files.filter((index) => files.length === 1 || absent.has(index))))
  const suspects = groups.filter((files) => !files.some((index) => certain.has(index))).flat()
  return [...new Set([...certain, ...suspects])].sort((a, b) => a - b)
}

/** The pieces that a check should find: those that the client had, and all of each finished or faulty file. */
function expectedPieces(transfer: Transfer, files: RemoteFile[], before: PieceMap): number[] {
  const skipped = new Set(transfer.skipFiles)
  const finished = files.flatMap(({ wanted }, index) =>
    transfer.finishedAt !== null && wanted && !skipped.has(index) ? index : [],
  )
  const whole = [...finished, ...transfer.clientFaults.map(({ index }) => index)]
  return [
    ...before.held.flatMap((isHeld, piece) => (isHeld ? piece : [])),
    ...whole.flatMap((index) => piecesOf(before, index)),
  ]
}

/** Stops the torrent before the check, or the client would download over whatever it finds wrong. */
async function stopAndCheck(api: RemoteApi, transfer: Transfer): Promise<{ expected: number[]; status: RemoteStatus }> {
  const { infoHash, client } = transfer
  const lagMs = await api.lagMs()
  const isStill = ({ isStopped, state }: RemoteStatus): boolean => isStopped || state === 'error'
  await noLonger(api, infoHash, 'checking')
  await api.pause(infoHash)
  if (!isStill(stillThere(transfer, await caughtUp(api, infoHash, isStill, lagMs))))
    throw new WeirError(`${client} did not stop it, so it was not checked`)
  const expected = expectedPieces(transfer, await api.files(infoHash), await api.pieces(infoHash))
  await api.recheck(infoHash)
  // A short check may begin and end between two of qBittorrent's updates, and never show.
  const begun = await caughtUp(api, infoHash, ({ state }) => state === 'checking', lagMs)
  if (begun?.state === 'error') throw new WeirError(`${client} could not check it: ${begun.message}`)
  return { expected, status: stillThere(transfer, await noLonger(api, infoHash, 'checking')) }
}

/** Has the client hash a transfer's files, and leaves the torrent stopped. */
export async function findFaults(api: RemoteApi, transfer: Transfer): Promise<{ faults: Faults; progress: number }> {
  const { expected, status } = await stopAndCheck(api, transfer)
  const [after, files] = [await api.pieces(transfer.infoHash), await api.files(transfer.infoHash)]
  const lost = new Set(expected.filter((piece) => !after.held[piece]))
  const visible = new Set((await findVisible(status.savePath, files)).map(({ path }) => path))
  // If Weir can see none of the torrent's files, it cannot tell an absent file from a changed one.
  const absent = new Set(
    files.flatMap(({ path, wanted }, index) => (wanted && visible.size > 0 && !visible.has(path) ? index : [])),
  )
  const faults = blame(after, lost, absent).flatMap((index): Faults => {
    const file = files[index]
    return file?.wanted ? [{ index, path: file.path, fault: absent.has(index) ? 'missing' : 'changed' }] : []
  })
  return { faults, progress: status.progress }
}
