import { type Command, Option } from 'commander'
import { CLIENT_TYPES, type ClientDraft, type ClientView } from '../../shared/model/client'
import { BUILT_IN } from '../../shared/model/settings'
import { InputError, WeirError } from '../../shared/util/errors'
import { maskUrl } from '../../shared/util/secrets'
import { askUnseen } from '../hidden-input'
import { pickOne } from '../lookup'
import { table } from '../output'
import { action, inSession, outputOf, type Session } from '../session'
import { asPath, given, repeated } from '../values'

type Flags = Omit<ClientDraft, 'password' | 'proxyPassword' | 'pathMappings'> & { mapPath?: string[] }

function mappingsOf({ mapPath }: Partial<Flags>): ClientDraft['pathMappings'] {
  return mapPath?.filter(Boolean).map((typed) => {
    const [, from, to] = /^([^=]+)=(.+)$/.exec(typed) ?? []
    if (!from || !to) throw new InputError('Write --map-path as the client’s folder, “=”, and this computer’s')
    return { from, to: asPath(to) }
  })
}

function listing(clients: ClientView[]): string {
  const rows = clients.map(({ name, type, url, user, isDefault, problem }) => [
    name,
    type,
    maskUrl(url),
    user,
    isDefault ? 'yes' : '',
    problem,
  ])
  return table(['NAME', 'TYPE', 'ADDRESS', 'USER', 'DEFAULT', 'NOTE'], rows, 'No other clients')
}

async function findClient({ call }: Session, typed: string): Promise<ClientView> {
  return pickOne('client', typed, await call('clients.list', {}), { id: () => '', name: ({ name }) => name })
}

/** The password is never read from a flag, which the shell's history and the list of processes would show. */
async function readPassword(command: Command, isWanted: boolean, isForProxy = false): Promise<string | undefined> {
  const preset = process.env[isForProxy ? 'WEIR_CLIENT_PROXY_PASSWORD' : 'WEIR_CLIENT_PASSWORD']
  if (preset !== undefined || !isWanted || !outputOf(command).isInteractive) return preset
  return askUnseen(isForProxy ? 'Proxy’s password' : 'Password')
}

function addressOf(type: Flags['type'], url: string): string {
  return type === 'folder' && !/^file:|:\/\//i.test(url) ? asPath(url) : url
}

async function add(this: Command, name: string, flags: Flags): Promise<void> {
  const { type, url, user, proxyUser } = flags
  const password = await readPassword(this, type !== 'folder' && Boolean(user))
  const proxyPassword = await readPassword(this, Boolean(proxyUser), true)
  await inSession(this, async ({ call, out }) => {
    const added = await call('clients.add', {
      client: {
        name,
        type,
        url: addressOf(type, url),
        user,
        password,
        proxyUser,
        proxyPassword,
        pathMappings: mappingsOf(flags),
      },
    })
    out.print(added, () => `Added client ${added.name}. "weir client test" tries it.`)
  })
}

async function edit(this: Command, typed: string, flags: Partial<Flags> & { askPassword?: true }): Promise<void> {
  const { name, type, url, user, proxyUser, askPassword } = flags
  const password = await readPassword(this, Boolean(askPassword || user))
  if (askPassword && password === undefined) throw new WeirError('Off a terminal, set WEIR_CLIENT_PASSWORD instead')
  const proxyPassword = await readPassword(this, Boolean(proxyUser), true)
  await inSession(this, async (session) => {
    const client = await findClient(session, typed)
    const changes = given({
      name,
      type,
      user,
      password,
      proxyUser,
      proxyPassword,
      pathMappings: mappingsOf(flags),
      url: url && addressOf(type ?? client.type, url),
    })
    session.out.print(await session.call('clients.edit', { name: client.name, changes }), (one) => listing([one]))
  })
}

async function remove(session: Session, typed: string): Promise<void> {
  const client = await findClient(session, typed)
  await session.call('clients.remove', { name: client.name })
  session.out.print(client, ({ name }) => `Removed client ${name}; its torrents carry on there`)
}

async function test(session: Session, typed: string): Promise<void> {
  const { name } = await findClient(session, typed)
  session.out.print(await session.call('clients.test', { name }), ({ message }) => message)
}

async function makeDefault(session: Session, typed: string): Promise<void> {
  const defaultClient = typed === BUILT_IN ? null : (await findClient(session, typed)).name
  await session.call('settings.set', { changes: { defaultClient } })
  session.out.print(defaultClient, () => `Torrents now go to ${defaultClient ?? 'the built-in engine'}`)
}

function withClientFlags(command: Command, areNeeded: boolean): Command {
  return command
    .addOption(new Option('--type <type>', 'the kind of client').choices(CLIENT_TYPES).makeOptionMandatory(areNeeded))
    .addOption(new Option('--url <url>', 'its web address, or a watch folder’s path').makeOptionMandatory(areNeeded))
    .option(
      '--map-path <there=here>',
      'a folder of the client’s, as this computer sees it (repeatable; "" for none)',
      repeated,
    )
    .option('--user <name>', 'the password is then asked for, or read from WEIR_CLIENT_PASSWORD')
    .option(
      '--proxy-user <name>',
      'for a proxy in front of qBittorrent with another login; likewise WEIR_CLIENT_PROXY_PASSWORD',
    )
}

export function addClientCommands(program: Command): void {
  const client = program.command('client').description('send torrents to qBittorrent, Transmission or a watch folder')
  withClientFlags(client.command('add <name>').description('add a client'), true).action(add)
  client
    .command('list')
    .description('list the clients')
    .action(action(async ({ call, out }) => out.print(await call('clients.list', {}), listing)))
  withClientFlags(client.command('edit <name>').description('change a client'), false)
    .option('--name <name>', 'rename it; its rules and transfers follow')
    .option('--ask-password', 'ask for a new password')
    .action(edit)
  client.command('remove <name>').description('remove a client that no rule sends to').action(action(remove))
  client.command('test <name>').description('sign in, and try the takes that waited for it').action(action(test))
  client
    .command('default <name>')
    .description(`send torrents to this client, or to "${BUILT_IN}", unless told otherwise`)
    .action(action(makeDefault))
}
