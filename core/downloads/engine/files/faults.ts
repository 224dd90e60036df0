import type { FileFault } from '../../../../shared/model/transfer'
import { plural } from '../../../../shared/util/units'
import type { StoredFile, Transfer } from '../../transfers/transfer-format'

export function faultOf(file: StoredFile | null | undefined): FileFault | undefined {
  return file?.state === 'changed' || file?.state === 'missing' ? file.state : undefined
}

/** The ticked files that were finished, and have changed or gone since. */
export function faultyFiles({ files, skipFiles }: Transfer): StoredFile[] {
  if (!files?.some(faultOf)) return []
  const skipped = new Set(skipFiles)
  return files.filter((file, index) => faultOf(file) && !skipped.has(index)) as StoredFile[]
}

/** A finished transfer stops when a file changes or goes, and starts again by itself if that is undone. */
export function isStoppedByFaults(transfer: Transfer): boolean {
  return transfer.finishedAt !== null && !transfer.seedsTheRest && faultyFiles(transfer).length > 0
}

function name([first, ...others]: StoredFile[]): string {
  return `${first?.path}${others.length > 0 ? ` and ${plural(others.length, 'other file')}` : ''}`
}

export function describeFaults(transfer: Transfer): string | null {
  const faulty = faultyFiles(transfer)
  const changed = faulty.filter(({ state }) => state === 'changed')
  const missing = faulty.filter(({ state }) => state === 'missing')
  const sentences: string[] = []
  if (changed.length > 0) {
    const [was, it] = changed.length === 1 ? ['was', 'it'] : ['were', 'them']
    const rest = isStoppedByFaults(transfer) && hasWholeFile(transfer) ? ' Resume seeds the rest.' : ''
    sentences.push(
      `${name(changed)} ${was} changed after the download, so Weir does not seed ${it}. Repair replaces ${it}.${rest}`,
    )
  }
  if (missing.length > 0) {
    const [is, it] = missing.length === 1 ? ['is', 'it'] : ['are', 'them']
    sentences.push(
      `${name(missing)} ${is} missing. ${transfer.finishedAt === null ? 'Repair' : 'Resume'} downloads ${it} again.`,
    )
  }
  return sentences.join(' ') || null
}

export function hasWholeFile({ files }: Transfer): boolean {
  return files?.some((file) => file?.state === 'whole') ?? false
}
