import { dirname } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Command } from 'commander'
import { nodeHost } from '../core/app/node-host'
import type { Owner } from '../core/app/owner/lines'
import type { Opening } from '../core/app/parts'
import { openOrConnect } from '../core/app/weir'
import { resolveConfigDir } from '../core/platform/paths'
import type { Api } from '../shared/api/api'
import { messageOf } from '../shared/util/errors'
import { Output, warn } from './output'

export const bundleDir = dirname(fileURLToPath(import.meta.url))

export interface Session {
  call: Api['call']
  subscribe: Api['subscribe']
  out: Output
  /** The app or server that the calls go to, if one is running. */
  owner?: Owner
}

export function outputOf(command: Command): Output {
  return new Output(command.optsWithGlobals().json === true)
}

export function openingOf(command: Command): Opening {
  return { configDir: resolveConfigDir(command.optsWithGlobals().configDir), host: nodeHost(bundleDir), onAlert: warn }
}

/** Runs `use` against the config folder: as its owner, or through the app or server that is running. */
export async function inSession(command: Command, use: (session: Session) => Promise<void>): Promise<void> {
  const weir = await openOrConnect(openingOf(command), 'command')
  try {
    const owner = 'owner' in weir ? weir.owner : undefined
    await use({ call: weir.call, subscribe: weir.subscribe, out: outputOf(command), owner })
    // As the owner, the command waits for the takes and page fetches that it started before it gives up the folder.
    if (!('owner' in weir))
      await Promise.all([weir.call('rules.settled', {}), weir.call('pages.settled', {})]).then(() =>
        weir.call('library.settled', {}),
      )
    if (!('owner' in weir) && command.name() === 'refresh') await weir.call('backups.daily', {})
  } finally {
    // Also after a failure, which may be the very thing to tell.
    if (!('owner' in weir))
      await weir
        .call('notices.flush', { retry: command.name() === 'refresh' })
        .catch((error) => warn(`Notices are held up: ${messageOf(error)}`))
    await weir.close()
  }
}

/** A command's action that needs the config folder. It is given the session, then its arguments and options. */
export function action<Arguments extends unknown[]>(
  run: (session: Session, ...args: Arguments) => Promise<void>,
): (this: Command, ...args: Arguments) => Promise<void> {
  return function (...args) {
    return inSession(this, (session) => run(session, ...args))
  }
}
