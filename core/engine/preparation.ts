import { join } from 'node:path'
import { WeirError } from '../../shared/errors'
import { Serial } from '../serial'
import type { Services } from '../services'
import { diskCause } from '../storage/disk-errors'
import type { Metainfo } from '../transfers/metainfo'
import type { Transfer } from '../transfers/transfer-store'
import { type Claims, isClaimed, makeFile, planClaims, rootOf, spansOf, statOrNull } from './claims'
import { dropPiece, hasPiece, piecesOf, shareHeld } from './pieces'
import type { Job } from './protocol'

/** The paths that other transfers have claimed. */
export function claimedByOthers(transfers: Transfer[], own: Transfer): Set<string> {
  const pathsOf = ({ claims, savePath }: Transfer): string[] =>
    (claims ?? []).flatMap((claim) => (claim ? join(savePath ?? '', claim.path) : []))
  return new Set(transfers.filter((transfer) => transfer !== own).flatMap(pathsOf))
}

/** Gets a transfer's files ready to run: claims them the first time, and afterwards notices what has changed. */
export class Preparation {
  readonly #with: Pick<Services, 'transferStore' | 'log'>
  /** One at a time, so that two transfers cannot choose the same name. */
  readonly #claiming = new Serial()

  constructor(needs: Pick<Services, 'transferStore' | 'log'>) {
    this.#with = needs
  }

  async jobFor(transfer: Transfer, meta: Metainfo): Promise<Job> {
    const { transferStore } = this.#with
    const { infoHash, publicOnly } = transfer
    const folder = transfer.savePath ?? ''
    try {
      await this.#review(transfer, meta, folder)
      if (!transfer.claims || transfer.claims.some((claim) => claim?.stamp === null)) {
        await this.#claiming.run(() => this.#claim(transfer, meta, folder))
      }
    } catch (error) {
      throw error instanceof WeirError ? error : new WeirError(`Cannot write to ${folder}: ${diskCause(error)}`)
    }
    return {
      infoHash,
      publicOnly,
      torrentPath: transferStore.pathOf(infoHash, 'torrent'),
      partsPath: transferStore.pathOf(infoHash, 'parts'),
      length: meta.length,
      pieceLength: meta.pieceLength,
      spans: spansOf(meta, folder, transfer.claims ?? []),
      bitfield: transfer.bitfield,
    }
  }

  /** The names are stored before the files are made, so a crash between the two does not leave strays in the way. */
  async #claim(transfer: Transfer, meta: Metainfo, folder: string): Promise<void> {
    const { transferStore, log } = this.#with
    for (;;) {
      if (!transfer.claims) {
        const busy = claimedByOthers(
          transferStore.all().filter(({ finishedAt }) => finishedAt === null),
          transfer,
        )
        const claims = await planClaims(meta, folder, transfer.skipFiles, (path) => busy.has(path))
        const nothingHeld = Buffer.alloc(Math.ceil(meta.length / meta.pieceLength / 8)).toString('base64')
        await transferStore.update(transfer, {
          claims,
          bitfield: claims.some((claim) => claim?.adopted) ? null : nothingHeld,
        })
        const root = rootOf(claims)
        if (root !== meta.name) log.info(`${meta.name} is saved as ${root}`)
      }
      if (await makeFiles(folder, transfer.claims ?? [])) return transferStore.update(transfer, {})
      transfer.claims = null
    }
  }

  async #review(transfer: Transfer, meta: Metainfo, folder: string): Promise<void> {
    const { transferStore, log } = this.#with
    const claims = structuredClone(transfer.claims)
    if (!claims?.some((claim) => claim?.stamp)) return
    if (!(await statOrNull(folder))) throw new WeirError(`The folder ${folder} is not there. Is its drive connected?`)

    const bitfield = Buffer.from(transfer.bitfield ?? '', 'base64')
    const lost: string[] = []
    let isReplaced = false
    for (const [index, file] of meta.files.entries()) {
      const claim = claims[index]
      if (!claim?.stamp) continue
      const found = await statOrNull(join(folder, claim.path))
      isReplaced ||= found !== null && !isClaimed(found, claim)
      if (!found) Object.assign(claim, { stamp: null, adopted: false })
      const present = Math.min(Number(found?.size ?? 0), file.size)
      const [first, last] = piecesOf({ offset: file.offset + present, size: file.size - present }, meta.pieceLength)
      let wasHeld = false
      for (let piece = first; piece <= last; piece++) {
        wasHeld ||= hasPiece(bitfield, piece)
        dropPiece(bitfield, piece)
      }
      if (wasHeld) lost.push(claim.path)
    }

    const progress = shareHeld(
      meta.files.filter((_, index) => claims[index]),
      bitfield,
      meta.pieceLength,
    )
    if (isReplaced) {
      // Copies that hold the same data are adopted again. Anything else is left alone.
      const again = await planClaims(meta, folder, transfer.skipFiles, () => false)
      if (again.every((claim) => claim?.adopted ?? true))
        return transferStore.update(transfer, { claims: again, bitfield: null })
    } else if (lost.length === 0 && claims.every((claim) => claim?.stamp !== null)) return

    const wasFinished = transfer.finishedAt !== null
    const remains = isReplaced
      ? { claims: null, bitfield: null, progress: 0 }
      : { claims, progress, bitfield: transfer.bitfield && bitfield.toString('base64') }
    await transferStore.update(transfer, { ...remains, finishedAt: null })
    const what = isReplaced ? 'Its files were replaced by others' : `Files are missing (${lost[0] ?? meta.name})`
    // What has arrived once was probably moved on purpose, so it is not fetched again unasked.
    if (wasFinished) throw new WeirError(`${what}. Resume downloads them again.`)
    log.warn(`${transfer.name}: ${what}, and will be fetched again`)
  }
}

async function makeFiles(folder: string, claims: Claims): Promise<boolean> {
  for (const claim of claims) if (claim?.stamp === null && !(await makeFile(folder, claim))) return false
  return true
}
