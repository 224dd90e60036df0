import { buffer } from 'node:stream/consumers'
import type { Command } from 'commander'
import { decodeText } from '../../core/platform/storage/read-input'
import { InputError } from '../../shared/util/errors'
import { plural } from '../../shared/util/units'
import { askUnseen } from '../hidden-input'
import { table } from '../output'
import { action, inSession, type Session } from '../session'

async function readNewPassword(): Promise<string> {
  if (process.env.WEIR_WEB_PASSWORD) return process.env.WEIR_WEB_PASSWORD
  if (!process.stdin.isTTY)
    return (
      decodeText(await buffer(process.stdin))
        .split(/\r?\n/)
        .find(Boolean) ?? ''
    )
  const password = await askUnseen('New password')
  if ((await askUnseen('Once more')) !== password) throw new InputError('The two differ, so nothing was changed')
  return password
}

/** It asks before it opens the config folder, which it would otherwise hold for as long as the typing takes. */
async function setPassword(this: Command): Promise<void> {
  const password = await readNewPassword()
  await inSession(this, async ({ call, out }) => {
    await call('web.setPassword', { password })
    const from = process.env.WEIR_WEB_PASSWORD ? ' from WEIR_WEB_PASSWORD' : ''
    out.print({ hasPassword: true }, () => `The password is set${from}. Every browser has to sign in with it.`)
  })
}

async function status({ call, out }: Session): Promise<void> {
  out.print(await call('web.status', {}), ({ url, problem, hasPassword, sessions }) => {
    const off = `The web interface is not being served${hasPassword ? '' : ', and has no password'}.`
    const rows = sessions.map(({ id, device, createdAt, usedAt }) => [id, device, createdAt, usedAt])
    const signedIn = table(['ID', 'DEVICE', 'SIGNED IN', 'LAST USED'], rows, 'No browser is signed in')
    return `${url ? `The web interface is at ${url}` : (problem ?? off)}\n${signedIn}`
  })
}

async function signOut({ call, out }: Session, id?: string): Promise<void> {
  out.print(await call('web.endSessions', { id }), ({ count }) => `Signed out ${plural(count, 'browser')}`)
}

export function addWebCommands(program: Command): void {
  const web = program.command('web').description('the web interface: its password, and who is signed in')
  web
    .command('password')
    .description('set the password, from the terminal, a pipe or WEIR_WEB_PASSWORD')
    .action(setPassword)
  web.command('status').description('say where it is served, and list the signed-in browsers').action(action(status))
  web.command('sign-out [id]').description('sign one browser out, or all').action(action(signOut))
}
