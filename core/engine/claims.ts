import { webcrypto } from 'node:crypto'
import type { BigIntStats } from 'node:fs'
import { lstat, mkdir, open, rm, rmdir } from 'node:fs/promises'
import { dirname, join, sep } from 'node:path'
import { safeName } from '../paths'
import { codeOf } from '../storage/disk-errors'
import { HASH_LENGTH, type MetaFile, type Metainfo } from '../transfers/metainfo'
import type { Claim } from '../transfers/transfer-store'
import { PieceFiles } from './piece-files'
import { piecesOf } from './pieces'
import type { Span } from './protocol'

export type Claims = (Claim | null)[]

export function statOrNull(path: string): Promise<BigIntStats | null> {
  return lstat(path, { bigint: true }).catch((error) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null
    throw error
  })
}

function stampOf({ ino, birthtimeNs }: BigIntStats): string {
  return `${ino}:${birthtimeNs}`
}

/** Whether this is still the file that was claimed. */
export function isClaimed(stats: BigIntStats, { stamp }: Claim): boolean {
  // Where a file system keeps no time of birth, the time of the last change is reported in its place.
  const mayLackBirthtime =
    stats.birthtimeNs === stats.ctimeNs && stats.mtimeNs === stats.ctimeNs && process.platform !== 'linux'
  return (
    stats.isFile() && (stamp === stampOf(stats) || (mayLackBirthtime && stamp?.split(':')[0] === String(stats.ino)))
  )
}

/** The name that the torrent has in the save folder. */
export function rootOf(claims: Claims): string {
  return claims.find((claim) => claim)?.path.split(sep)[0] ?? ''
}

export function spansOf(meta: Metainfo, folder: string, claims: Claims): Span[] {
  return meta.files.map(({ offset, size }, index) => {
    const claim = claims[index]
    return { offset, size, path: claim ? join(folder, claim.path) : null, readOnly: claim?.adopted ?? false }
  })
}

function numbered(name: string, number: number, isFile: boolean): string {
  if (number === 1) return name
  const extension = (isFile && /(?<=.)(\.tar)?\.\w{1,8}$/.exec(name)?.[0]) || ''
  return `${name.slice(0, name.length - extension.length)} (${number})${extension}`
}

/** Paths that stay inside the save folder and differ from one another, on any file system. */
function safePaths(files: MetaFile[], attempt: number): string[] {
  const used = new Map<string, number>()
  return files.map(({ parts }) => {
    const names = parts.map((part, depth) =>
      depth === 0 ? numbered(safeName(part), attempt, parts.length === 1) : safeName(part),
    )
    const [folder, name] = [names.slice(0, -1), names.at(-1) ?? '']
    const key = join(...names).toLowerCase()
    for (let number = used.get(key) ?? 1; ; number++) {
      const path = join(...folder, numbered(name, number, true))
      if (used.has(path.toLowerCase())) continue
      used.set(key, number + 1).set(path.toLowerCase(), used.get(path.toLowerCase()) ?? 2)
      return path
    }
  })
}

/** True if every adopted file has a piece that can be checked, and no such piece differs. */
async function holdsSameData(meta: Metainfo, folder: string, claims: Claims): Promise<boolean> {
  const { pieceLength, pieceHashes, length } = meta
  const spans = spansOf(
    meta,
    folder,
    claims.map((claim) => (claim?.adopted ? claim : null)),
  )
  const files = new PieceFiles({ spans, pieceLength, partsPath: '' })
  for (const span of spans.filter(({ path, size }) => path && size > 0)) {
    const [first, last] = piecesOf(span, pieceLength)
    let checked = 0
    for (let piece = first; piece <= last; piece++) {
      const data = await files.read(piece, 0, Math.min(pieceLength, length - piece * pieceLength)).catch(() => null)
      if (!data) continue
      const hash = Buffer.from(await webcrypto.subtle.digest('SHA-1', data))
      if (!hash.equals(pieceHashes.subarray(piece * HASH_LENGTH, (piece + 1) * HASH_LENGTH))) return false
      checked++
    }
    if (checked === 0) return false
  }
  return true
}

/** A file or a link where one of the torrent's own folders would go. A link could lead out of the save folder. */
async function hasBlockedFolder(folder: string, paths: string[]): Promise<boolean> {
  const folders = new Set<string>()
  for (const path of paths) for (let above = dirname(path); above !== '.'; above = dirname(above)) folders.add(above)
  for (const path of folders) if ((await statOrNull(join(folder, path)))?.isDirectory() === false) return true
  return false
}

/**
 * Chooses where the files go, and makes nothing. Files that are already there with the same data are adopted; if any
 * other is in the way, the torrent gets a new name.
 */
export async function planClaims(
  meta: Metainfo,
  folder: string,
  skipFiles: number[],
  isBusy: (path: string) => boolean,
): Promise<Claims> {
  const skipped = new Set(skipFiles)
  for (let attempt = 1; ; attempt++) {
    const paths = safePaths(meta.files, attempt)
    let isFree = !(await hasBlockedFolder(folder, paths))
    const claims: Claims = []
    for (const [index, path] of paths.entries()) {
      if (!isFree) break
      const found = skipped.has(index) ? null : await statOrNull(join(folder, path))
      const fits = !found || (found.isFile() && Number(found.size) === meta.files[index]?.size)
      isFree = fits && (skipped.has(index) || !isBusy(join(folder, path)))
      claims.push(skipped.has(index) ? null : { path, stamp: found && stampOf(found), adopted: found !== null })
    }
    if (isFree && (await holdsSameData(meta, folder, claims))) return claims
  }
}

/** Makes the claim's file, empty. False if something else got there first. */
export async function makeFile(folder: string, claim: Claim): Promise<boolean> {
  const path = join(folder, claim.path)
  await mkdir(dirname(path), { recursive: true })
  const found = await statOrNull(path)
  // An empty one is this transfer's own, made just before a crash.
  if (found && !(found.isFile() && found.size === 0n)) return false
  const file = await open(path, found ? 'r' : 'wx')
  claim.stamp = stampOf(await file.stat({ bigint: true }).finally(() => file.close()))
  return true
}

/** Deletes the files that Weir made and no other transfer uses, then the folders that this leaves empty. */
export async function deleteClaimed(
  folder: string,
  claims: Claims,
  isShared: (path: string) => boolean,
): Promise<void> {
  for (const claim of claims) {
    if (!claim || claim.adopted) continue
    const path = join(folder, claim.path)
    const found = await statOrNull(path)
    if (found && isClaimed(found, claim) && !isShared(path)) await rm(path)
    for (let above = claim.path; above.includes(sep); above = dirname(above)) {
      if (
        !(await rmdir(join(folder, dirname(above))).then(
          () => true,
          () => false,
        ))
      )
        break
    }
  }
}
