import { type Command, Option } from 'commander'
import {
  NOTICE_EVENTS,
  type NoticeEvent,
  TARGET_TYPES,
  type TargetDraft,
  type TargetView,
} from '../../shared/model/notice'
import { pickOne } from '../lookup'
import { table } from '../output'
import { action, type Session } from '../session'
import { asPath, given, repeated } from '../values'

type Flags = Partial<Omit<TargetDraft, 'args'>> & { arg?: string[] }

/** Names parted by commas. The flag may be repeated, and core checks the names. */
function asEvents(text: string, earlier: NoticeEvent[] = []): NoticeEvent[] {
  const names = text.split(',').map((name) =>
    name
      .trim()
      .toLowerCase()
      .replace(/^needs.?you$/, 'needs-you'),
  )
  return [...earlier, ...(names.flatMap((name) => (name === 'all' ? NOTICE_EVENTS : name || [])) as NoticeEvent[])]
}

function changesIn({ name, type, url, token, chatId, program, arg, events }: Flags): Partial<TargetDraft> {
  const path = program && /[/\\]/.test(program) ? asPath(program) : program
  return given({ name, type, url, token, chatId, program: path, args: arg, events })
}

function withTokenOfEnvironment(flags: Flags): Flags {
  return { ...flags, token: flags.token ?? process.env.WEIR_NOTIFY_TOKEN }
}

function listing(targets: TargetView[]): string {
  const rows = targets.map(({ name, type, url, program, events, waiting, problem }) => [
    name,
    type,
    url || program,
    events.join(','),
    waiting || '',
    problem,
  ])
  return table(['NAME', 'TYPE', 'ADDRESS', 'EVENTS', 'WAITING', 'NOTE'], rows, 'Notices go nowhere yet')
}

async function findTarget({ call }: Session, typed: string): Promise<TargetView> {
  return pickOne('target', typed, await call('notices.list', {}), { id: ({ id }) => id, name: ({ name }) => name })
}

async function add({ call, out }: Session, name: string, flags: Flags & Pick<TargetDraft, 'type'>): Promise<void> {
  const added = await call('notices.add', {
    target: { ...changesIn(withTokenOfEnvironment(flags)), name, type: flags.type },
  })
  out.print(added, () => `Added ${added.name}, for ${added.events.join(', ')}. "weir notify test" tries it.`)
}

async function edit(session: Session, typed: string, flags: Flags): Promise<void> {
  const { id } = await findTarget(session, typed)
  // The variable may be another target's token, which a change of name or events must not hand to this one's server.
  const isAboutLogin = flags.url !== undefined || Object.keys(changesIn(flags)).length === 0
  const changes = changesIn(isAboutLogin ? withTokenOfEnvironment(flags) : flags)
  session.out.print(await session.call('notices.edit', { id, changes }), (one) => listing([one]))
}

async function remove(session: Session, typed: string): Promise<void> {
  const target = await findTarget(session, typed)
  await session.call('notices.remove', { id: target.id })
  session.out.print(target, ({ name }) => `Removed ${name}`)
}

async function test(session: Session, typed: string): Promise<void> {
  const { id } = await findTarget(session, typed)
  session.out.print(await session.call('notices.test', { id }), ({ message }) => message)
}

function withTargetFlags(command: Command): Command {
  return command
    .option('--url <url>', 'the webhook’s address, ntfy’s with its topic, or Telegram’s …/botTOKEN?chat_id=ID')
    .option('--events <names>', `any of ${NOTICE_EVENTS.join(',')} (default: all, or finished for a program)`, asEvents)
    .option(
      '--token <token>',
      'Telegram’s bot token, or a bearer token for ntfy or a webhook (or set WEIR_NOTIFY_TOKEN)',
    )
    .option('--chat-id <id>', 'the Telegram chat')
    .option('--program <path>', 'the program to run, without a shell')
    .option(
      '--arg <text>',
      'one of its arguments, in which {path}, {title} and the like are filled in; repeat it',
      repeated,
    )
}

export function addNotifyCommands(program: Command): void {
  const notify = program
    .command('notify')
    .description('send notices to a webhook, ntfy, Discord, Telegram or a program')
  const type = new Option('--type <type>', 'the kind of target').choices(TARGET_TYPES).makeOptionMandatory()
  withTargetFlags(notify.command('add <name>').description('add a target').addOption(type)).action(action(add))
  notify
    .command('list')
    .description('list the targets')
    .action(action(async ({ call, out }) => out.print(await call('notices.list', {}), listing)))
  withTargetFlags(notify.command('edit <name>').description('change a target'))
    .option('--name <name>', 'rename it')
    .action(action(edit))
  notify
    .command('remove <name>')
    .description('remove a target, with the notices that wait for it')
    .action(action(remove))
  notify.command('test <name>').description('send a test notice, then those that waited').action(action(test))
}
