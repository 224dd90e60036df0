import { chmodSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { WeirError } from '../../../shared/util/errors'
import { newId } from '../../platform/ids'
import { codeOf, diskCause } from '../../platform/storage/disk-errors'
import { type Connection, connectTo } from './connection'
import type { Owner } from './lines'
import { type Listener, listen } from './listener'

// The owner is whoever listens at the address in the highest-numbered claim. A claim is never replaced, only
// outnumbered, so two processes that both find a crashed owner cannot both take its place.

const CLAIM = /^owner\.(\d+)$/

function claimNumbers(runDir: string): number[] {
  return readdirSync(runDir).flatMap((name) => (CLAIM.test(name) ? Number(name.replace(CLAIM, '$1')) : []))
}

function claimPath(runDir: string, number: number): string {
  return join(runDir, `owner.${number}`)
}

function readAddress(runDir: string, number: number): string {
  try {
    return readFileSync(claimPath(runDir, number), 'utf8').replaceAll('\0', '')
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return ''
    throw error
  }
}

/** Where the folder's latest owner listens, or listened. */
export function ownerAddress(configDir: string): string {
  const runDir = join(configDir, 'run')
  return readAddress(runDir, Math.max(0, ...claimNumbers(runDir)))
}

function tryClaim(runDir: string, number: number, address: string): boolean {
  const draft = join(runDir, `${newId()}.tmp`)
  try {
    writeFileSync(draft, address)
    linkSync(draft, claimPath(runDir, number))
    return Math.max(...claimNumbers(runDir)) === number
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false
    throw error
  } finally {
    rmSync(draft, { force: true })
  }
}

function clearOldClaims(runDir: string, current: number): void {
  for (const number of claimNumbers(runDir).filter((number) => number < current)) {
    const address = readAddress(runDir, number)
    if (dirname(address) === runDir && address.endsWith('.sock')) rmSync(address, { force: true })
    rmSync(claimPath(runDir, number), { force: true })
  }
}

async function claimOrConnect(runDir: string, owner: Owner): Promise<Listener | Connection> {
  for (;;) {
    const latest = Math.max(0, ...claimNumbers(runDir))
    const address = readAddress(runDir, latest)
    const connection = address ? await connectTo(address) : null
    if (connection?.owner.kind === 'command') await connection.closed
    else if (connection) return connection
    else {
      const listener = await listen(runDir, owner)
      let won = false
      try {
        won = tryClaim(runDir, latest + 1, listener.address)
      } finally {
        if (!won) listener.close()
      }
      if (!won) continue
      clearOldClaims(runDir, latest + 1)
      return listener
    }
  }
}

/** Becomes the folder's one owner, or connects to the app or server that is. Waits for a one-off command. */
export async function lockOrConnect(configDir: string, owner: Owner): Promise<Listener | Connection> {
  const runDir = join(configDir, 'run')
  try {
    // A folder that the user made beforehand becomes private when Weir first moves in.
    if (mkdirSync(runDir, { recursive: true, mode: 0o700 })) chmodSync(configDir, 0o700)
    return await claimOrConnect(runDir, owner)
  } catch (error) {
    throw error instanceof WeirError ? error : new WeirError(`Cannot use ${configDir}: ${diskCause(error)}`)
  }
}
